#include "core/translate/formula.h"

#include "core/translate/formulas/formulas.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <spirv/unified1/GLSL.std.450.h>
#include <tuple>

namespace phiscope::translator {
namespace {

using namespace formulas;
using ir::TypeError;

/// One instruction on its way through a formula. Nothing is written until its operands and result have been checked.
class Expansion {
public:
    Expansion(ir::Builder& builder, ir::TypeId resultType, std::span<const Leaves> operands)
        : types_(builder.types()), composer_(builder), resultType_(resultType), operands_(operands) {
        if (!resultType) {
            throw TypeError("the result has no type");
        }
    }

    /// The operands as a function takes them.
    template <typename... Operands>
    std::tuple<Operands...> read() {
        if (operands_.size() != sizeof...(Operands)) {
            throw TypeError(fmt::format("expected {} operands, not {}", sizeof...(Operands), operands_.size()));
        }
        return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
            return std::tuple<Operands...>{operand(std::type_identity<Operands>(), operands_[Index])...};
        }(std::index_sequence_for<Operands...>());
    }
    template <typename Result, typename... Parameters>
    auto readFor(Result (*)(Parameters...)) {
        return read<std::remove_cvref_t<Parameters>...>();
    }

    Shape resultShape() const { return Shape::of(types_, resultType_); }
    /// Those of a struct of two members.
    std::array<Shape, 2> resultMembers() const {
        const ir::Type& type = types_[resultType_];
        if (type.kind != ir::TypeKind::Struct || type.members.size() != 2) {
            throw TypeError(fmt::format("the result is a struct of two members, not {}", type.name));
        }
        return {Shape::of(types_, type.members[0]), Shape::of(types_, type.members[1])};
    }

    Leaves finish(Value result) {
        require(result, resultShape());
        return {composer_.write(result)};
    }
    Leaves finish(const Matrix& result) {
        const ir::Type& type = types_[resultType_];
        if (type.kind != ir::TypeKind::Matrix || type.count != result.size()) {
            throw TypeError(fmt::format("the result is a matrix of {} columns, not {}", result.size(), type.name));
        }
        require(result[0], Shape::of(types_, type.element));
        return write(result);
    }
    Leaves write(ir::Items<Value> values) {
        Leaves leaves;
        for (const Value& value : values) {
            leaves.push_back(composer_.write(value));
        }
        return leaves;
    }

private:
    static ir::ValueId only(const Leaves& leaves) {
        if (leaves.size() != 1) {
            throw TypeError("expected one value, not an aggregate");
        }
        return leaves[0];
    }
    Value floats(ir::ValueId leaf) {
        const Value value = composer_.value(leaf);
        if (!value.shape().isFloat()) {
            throw TypeError(fmt::format("expected floats, not {}", value.shape().name()));
        }
        return value;
    }
    Value operand(std::type_identity<Value>, const Leaves& leaves) { return floats(only(leaves)); }
    ir::expr::Place operand(std::type_identity<ir::expr::Place>, const Leaves& leaves) {
        return composer_.place(only(leaves));
    }
    Matrix operand(std::type_identity<Matrix>, const Leaves& leaves) {
        if (leaves.size() < 2 || leaves.size() > 4 || floats(leaves[0]).lanes() < 2) {
            throw TypeError("expected a matrix of two to four columns");
        }
        Matrix columns;
        for (const ir::ValueId leaf : leaves) {
            columns.push_back(floats(leaf));
            require(columns.back(), columns.front().shape());
        }
        return columns;
    }

    const ir::Types& types_;
    ir::expr::Composer composer_;
    ir::TypeId resultType_;
    std::span<const Leaves> operands_;
};

/// What is checked or done around a formula.
enum Form : std::uint8_t {
    /// The formula checks how its operands fit together.
    Mixed,
    /// All operands have one type.
    Alike,
    /// And GLSL.std.450 has no such instruction for doubles.
    Narrow,
    /// And halves are computed as singles: their bounds leave no room for rounding each step to 16 bits.
    Single,
};

template <auto Function, Form Rule, typename First, typename... Others>
auto applyIn(const First& first, const Others&... others) {
    if constexpr (Rule != Mixed) {
        (require(others, first.shape()), ...);
    }
    if constexpr (Rule == Narrow || Rule == Single) {
        if (first.shape().width == 64) {
            throw TypeError(fmt::format("expected 16- or 32-bit floats, not {}", first.shape().name()));
        }
    }
    if constexpr (Rule == Single) {
        return convert(Function(convert(first, Shape::floats()), convert(others, Shape::floats())...), first.shape());
    } else {
        return Function(first, others...);
    }
}

template <auto Function, Form Rule>
Leaves build(ir::Builder& builder, ir::TypeId resultType, std::span<const Leaves> operands) {
    Expansion expansion(builder, resultType, operands);
    const auto formula = [](const auto&... values) { return applyIn<Function, Rule>(values...); };
    return expansion.finish(std::apply(formula, expansion.readFor(Function)));
}

/// The module chooses the integer type of an exponent.
Value restAs(Value rest, Shape shape) {
    if (rest.shape().isInteger() && shape.isInteger()) {
        rest = convert(rest, shape);
    }
    require(rest, shape);
    return rest;
}

template <Split (*Function)(Value)>
Leaves buildWithPointer(ir::Builder& builder, ir::TypeId resultType, std::span<const Leaves> operands) {
    Expansion expansion(builder, resultType, operands);
    const auto [x, place] = expansion.read<Value, ir::expr::Place>();
    const Split split = Function(x);
    const Value rest = restAs(split.rest, place.shape());
    Leaves result = expansion.finish(split.fraction);
    place.store(rest);
    return result;
}

template <Split (*Function)(Value)>
Leaves buildAsStruct(ir::Builder& builder, ir::TypeId resultType, std::span<const Leaves> operands) {
    Expansion expansion(builder, resultType, operands);
    const auto [fractionShape, restShape] = expansion.resultMembers();
    const Split split = std::apply(Function, expansion.read<Value>());
    require(split.fraction, fractionShape);
    return expansion.write({split.fraction, restAs(split.rest, restShape)});
}

template <typename Key>
struct Row {
    Key key;
    Formula formula;
};

// IMix is reserved and has no meaning, so it has no row and is carried.
// clang-format off
constexpr auto glslRows = std::to_array<Row<std::uint32_t>>({
    {GLSLstd450Radians, {"Radians", "x π / 180", build<radians, Narrow>}},
    {GLSLstd450Degrees, {"Degrees", "x 180 / π", build<degrees, Narrow>}},
    {GLSLstd450Tan, {"Tan", "sin x / cos x", build<formulas::tan, Narrow>}},
    {GLSLstd450Asin, {"Asin", "±P(|x|) up to 1/2, then ±(π/2 - 2 P(sqrt((1 - |x|) / 2))), for a polynomial P ≈ asin",
                      build<formulas::asin, Single>}},
    {GLSLstd450Acos, {"Acos", "π/2 - P(|x|) up to 1/2, then 2 P(sqrt((1 - |x|) / 2)), for a polynomial P ≈ asin; "
                              "taken from π if x < 0", build<formulas::acos, Single>}},
    {GLSLstd450Atan, {"Atan", "±P(|x|) up to 1, then ±(π/2 - P(1 / |x|)), for a polynomial P ≈ atan",
                      build<formulas::atan, Single>}},
    {GLSLstd450Atan2, {"Atan2", "P(min(|x|, |y|) / max(|x|, |y|)) mirrored into the octant of (x, y), "
                                "for a polynomial P ≈ atan", build<formulas::atan2, Single>}},

    {GLSLstd450Exp, {"Exp", "2^n (1 + r + r²/2 + ...), where n = round(x / ln 2) and r = x - n ln 2",
                     build<formulas::exp, Single>}},
    {GLSLstd450Log, {"Log", "n ln 2 + 2 (s + s³/3 + ...), where n = round(log2 x) and s = (x - 2^n) / (x + 2^n)",
                     build<formulas::log, Single>}},
    {GLSLstd450Sinh, {"Sinh", "±(t + t / (t + 1)) / 2, where t = exp |x| - 1", build<formulas::sinh, Single>}},
    {GLSLstd450Cosh, {"Cosh", "1 + t² / (2 (t + 1)), where t = exp |x| - 1", build<formulas::cosh, Single>}},
    {GLSLstd450Tanh, {"Tanh", "±|t| / (t + 2), where t = exp(-2 |x|) - 1", build<formulas::tanh, Single>}},
    {GLSLstd450Asinh, {"Asinh", "±log(|x| + sqrt(x² + 1)), or ±log(2 |x|) for a large x",
                       build<formulas::asinh, Single>}},
    {GLSLstd450Acosh, {"Acosh", "log(x + sqrt((x - 1) (x + 1))), or log(2 x) for a large x",
                       build<formulas::acosh, Single>}},
    {GLSLstd450Atanh, {"Atanh", "±log(1 + 2 |x| / (1 - |x|)) / 2", build<formulas::atanh, Single>}},

    {GLSLstd450Step, {"Step", "x < edge ? 0 : 1", build<step, Alike>}},
    {GLSLstd450SmoothStep, {"SmoothStep", "t² (3 - 2 t), where t = clamp((x - edge0) / (edge1 - edge0), 0, 1)",
                            build<smoothStep, Alike>}},
    {GLSLstd450NMin, {"NMin", "isnan(x) ? y : isnan(y) ? x : min(x, y)", build<nMin, Alike>}},
    {GLSLstd450NMax, {"NMax", "isnan(x) ? y : isnan(y) ? x : max(x, y)", build<nMax, Alike>}},
    {GLSLstd450NClamp, {"NClamp", "NMin(NMax(x, low), high)", build<nClamp, Alike>}},
    {GLSLstd450Modf, {"Modf", "x - trunc(x), storing trunc(x)", buildWithPointer<formulas::modf>}},
    {GLSLstd450ModfStruct, {"ModfStruct", "{x - trunc(x), trunc(x)}", buildAsStruct<formulas::modf>}},
    {GLSLstd450Frexp, {"Frexp", "x / 2^e in [1/2, 1), storing e, which is read from the bits of x",
                       buildWithPointer<formulas::frexp>}},
    {GLSLstd450FrexpStruct, {"FrexpStruct", "{x / 2^e in [1/2, 1), e}, where e is read from the bits of x",
                             buildAsStruct<formulas::frexp>}},

    {GLSLstd450Length, {"Length", "sqrt(dot(x, x)), or |x| for a scalar", build<length, Alike>}},
    {GLSLstd450Distance, {"Distance", "length(a - b)", build<distance, Alike>}},
    {GLSLstd450Normalize, {"Normalize", "x rsqrt(dot(x, x)), or sign(x) for a scalar", build<normalize, Alike>}},
    {GLSLstd450Cross, {"Cross", "a.yzx b.zxy - b.yzx a.zxy", build<cross, Alike>}},
    {GLSLstd450FaceForward, {"FaceForward", "dot(Nref, I) < 0 ? N : -N", build<faceForward, Alike>}},
    {GLSLstd450Reflect, {"Reflect", "I - 2 dot(N, I) N", build<reflect, Alike>}},
    {GLSLstd450Refract, {"Refract", "k < 0 ? 0 : eta I - (eta dot(N, I) + sqrt k) N, "
                                    "where k = 1 - eta² (1 - dot(N, I)²)", build<refract, Mixed>}},

    {GLSLstd450Determinant, {"Determinant", "the sum of entries times their cofactors", build<determinant, Mixed>}},
    {GLSLstd450MatrixInverse, {"MatrixInverse", "adjugate(M) / determinant(M)", build<inverse, Mixed>}},
});

constexpr auto opcodeRows = std::to_array<Row<spv::Op>>({
    {spv::Op::OpTranspose, {"OpTranspose", "column i = (M[0][i], M[1][i], ...)", build<transpose, Mixed>}},
    {spv::Op::OpMatrixTimesScalar, {"OpMatrixTimesScalar", "column i = M[i] s", build<matrixTimesScalar, Mixed>}},
    {spv::Op::OpVectorTimesMatrix, {"OpVectorTimesMatrix", "(dot(v, M[0]), dot(v, M[1]), ...)",
                                    build<vectorTimesMatrix, Mixed>}},
    {spv::Op::OpMatrixTimesVector, {"OpMatrixTimesVector", "M[0] v.x + M[1] v.y + ...",
                                    build<matrixTimesVector, Mixed>}},
    {spv::Op::OpMatrixTimesMatrix, {"OpMatrixTimesMatrix", "column i = A[0] B[i].x + A[1] B[i].y + ...",
                                    build<matrixTimesMatrix, Mixed>}},
    {spv::Op::OpOuterProduct, {"OpOuterProduct", "column i = a b[i]", build<outerProduct, Mixed>}},
});
// clang-format on

template <typename Rows, typename Key>
const Formula* find(const Rows& rows, Key key) {
    const auto row = std::ranges::find(rows, key, &Row<Key>::key);
    return row == rows.end() ? nullptr : &row->formula;
}

} // namespace

const Formula* formulaForGlsl(std::uint32_t number) {
    return find(glslRows, number);
}

const Formula* formulaForOpcode(spv::Op opcode) {
    return find(opcodeRows, opcode);
}

} // namespace phiscope::translator
