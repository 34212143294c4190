#include "core/translate/formulas/formulas.h"

namespace phiscope::translator::formulas {
namespace {

using ir::expr::join;

std::uint32_t columnCount(const Matrix& m) {
    return static_cast<std::uint32_t>(m.size());
}

template <typename Make>
std::vector<Value> generate(std::uint32_t count, Make make) {
    std::vector<Value> values;
    values.reserve(count);
    for (std::uint32_t index = 0; index < count; ++index) {
        values.push_back(make(index));
    }
    return values;
}

/// A matrix times its adjugate is its determinant times the identity. Only the parts that are used get written.
struct Cofactors {
    Matrix adjugate;
    Value determinant;
};

Cofactors cofactors2(const Matrix& m) {
    const Value a = m[0][0];
    const Value b = m[1][0];
    const Value c = m[0][1];
    const Value d = m[1][1];
    return {{join({d, -c}), join({-b, a})}, a * d - b * c};
}

Cofactors cofactors3(const Matrix& m) {
    const Matrix rows = {cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])};
    return {transpose(rows), dot(m[0], rows[0])};
}

// Laplace's expansion along the first two columns: s and u hold their six 2x2 minors, t and v those of the last two.
Cofactors cofactors4(const Matrix& m) {
    const Matrix top = generate(4, [&](std::uint32_t column) { return m[column].swizzle("xyz"); });
    const Matrix bottom = generate(4, [&](std::uint32_t column) { return m[column][3]; });
    const Value s = cross(top[0], top[1]);
    const Value t = cross(top[2], top[3]);
    const Value u = top[0] * bottom[1] - top[1] * bottom[0];
    const Value v = top[2] * bottom[3] - top[3] * bottom[2];
    Matrix adjugate = transpose({cross(top[1], v) + t * bottom[1], cross(v, top[0]) - t * bottom[0],
                                 cross(top[3], u) + s * bottom[3], cross(u, top[2]) - s * bottom[2]});
    adjugate.push_back(join({-dot(top[1], t), dot(top[0], t), -dot(top[3], s), dot(top[2], s)}));
    return {adjugate, dot(s, v) + dot(t, u)};
}

Cofactors cofactors(const Matrix& m) {
    require(m[0], m[0].shape().withLanes(columnCount(m)));
    return m.size() == 2 ? cofactors2(m) : m.size() == 3 ? cofactors3(m) : cofactors4(m);
}

} // namespace

Matrix transpose(const Matrix& m) {
    return generate(m[0].lanes(), [&](std::uint32_t row) {
        return join(generate(columnCount(m), [&](std::uint32_t column) { return m[column][row]; }));
    });
}

Matrix matrixTimesScalar(const Matrix& m, Value scalar) {
    require(scalar, m[0].shape().scalar());
    return generate(columnCount(m), [&](std::uint32_t column) { return m[column] * scalar; });
}

Value vectorTimesMatrix(Value v, const Matrix& m) {
    require(v, m[0].shape());
    return join(generate(columnCount(m), [&](std::uint32_t column) { return dot(v, m[column]); }));
}

Value matrixTimesVector(const Matrix& m, Value v) {
    require(v, m[0].shape().withLanes(columnCount(m)));
    Value sum = m[0] * v[0];
    for (std::uint32_t column = 1; column < columnCount(m); ++column) {
        sum = sum + m[column] * v[column];
    }
    return sum;
}

Matrix matrixTimesMatrix(const Matrix& left, const Matrix& right) {
    return generate(columnCount(right), [&](std::uint32_t column) { return matrixTimesVector(left, right[column]); });
}

Matrix outerProduct(Value column, Value row) {
    return generate(row.lanes(), [&](std::uint32_t lane) { return column * row[lane]; });
}

Value determinant(const Matrix& m) {
    return cofactors(m).determinant;
}

Matrix inverse(const Matrix& m) {
    const Cofactors parts = cofactors(m);
    const Value divisor = like(m[0], parts.determinant);
    return generate(columnCount(m), [&](std::uint32_t column) { return parts.adjugate[column] / divisor; });
}

} // namespace phiscope::translator::formulas
