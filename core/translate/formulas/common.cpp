#include "core/translate/formulas/formulas.h"

#include <fmt/format.h>

namespace phiscope::translator::formulas {
namespace {

/// `both` where neither operand is NaN, and otherwise the one that is not.
Value skippingNan(Value x, Value y, Value both) {
    // Drivers take the tests to be false unless they are exact.
    const Strictly exact(Strictly::Exact, x);
    return select(isNan(x), y, select(isNan(y), x, both));
}

/// The word of a float that holds its sign and exponent.
struct TopWord {
    int fractionBits;
    int exponentBits;

    /// The exponent field of the floats in [1/2, 1).
    int fieldOfHalf() const { return (1 << (exponentBits - 1)) - 2; }
    Value exponent(Value word) const {
        return bitcast(bitFieldExtract(word, fractionBits, exponentBits), Shape::ints(32, word.lanes())) -
               fieldOfHalf();
    }
    Value withoutExponent(Value word) const { return bitFieldInsert(word, fieldOfHalf(), fractionBits, exponentBits); }
};

Split splitNormalSingle(Value x) {
    constexpr TopWord layout{23, 8};
    const Value word = bitcast(x, Shape::uints(32, x.lanes()));
    return {bitcast(layout.withoutExponent(word), x.shape()), layout.exponent(word)};
}

// A lane at a time and as two words, because a module with doubles need not have 64-bit integers.
Split splitNormalDouble(Value x) {
    constexpr TopWord layout{20, 11};
    std::vector<Value> fractions;
    std::vector<Value> topWords;
    for (std::uint32_t lane = 0; lane < x.lanes(); ++lane) {
        const Value words = bitcast(x[lane], Shape::uints(32, 2));
        topWords.push_back(words[1]);
        fractions.push_back(bitcast(words.with("y", layout.withoutExponent(topWords.back())), Shape::floats(64)));
    }
    return {ir::expr::join(fractions), layout.exponent(ir::expr::join(topWords))};
}

} // namespace

void require(Value operand, Shape shape) {
    if (operand.shape() != shape) {
        throw ir::TypeError(fmt::format("expected {}, not {}", shape.name(), operand.shape().name()));
    }
}

Value polynomial(Value x, ir::Items<double> coefficients) {
    Value sum = coefficients.back();
    for (std::size_t power = coefficients.size() - 1; power-- > 0;) {
        sum = fma(sum, x, coefficients[power]);
    }
    return sum;
}

Value withSignOf(Value x, Value magnitude) {
    const Value isNegative = [&] {
        const Strictly bits(Strictly::FullPrecision, x);
        return bitcast(x, Shape::ints(32, x.lanes())) < 0;
    }();
    return select(isNegative, -magnitude, magnitude);
}

Value step(Value edge, Value x) {
    return select(x < edge, like(x, 0.0), 1.0);
}

Value smoothStep(Value edge0, Value edge1, Value x) {
    const Value t = saturate((x - edge0) / (edge1 - edge0));
    return t * t * (3.0 - 2.0 * t);
}

Value nMin(Value x, Value y) {
    return skippingNan(x, y, min(x, y));
}

Value nMax(Value x, Value y) {
    return skippingNan(x, y, max(x, y));
}

Value nClamp(Value x, Value low, Value high) {
    return nMin(nMax(x, low), high);
}

Split modf(Value x) {
    const Strictly exact(Strictly::Exact, x);
    const Value whole = trunc(x);
    // The difference would be NaN for an infinity, and would lose the sign of a negative whole number.
    return {select(x == whole, clamp(x, -1.0, 1.0) * 0.0, x - whole), whole};
}

Split frexp(Value x) {
    const Strictly exact(Strictly::Exact, x);
    const Strictly bits(Strictly::FullPrecision, x);
    // As a single, because a module with halves need not have 16-bit integers.
    if (x.shape().width == 16) {
        const auto [fraction, exponent] = frexp(convert(x, Shape::floats(32)));
        return {convert(fraction, x.shape()), exponent};
    }
    // A subnormal has no leading one, so small numbers are scaled up first.
    const Value isSmall = abs(x) < 0x1p-64;
    const Value scaled = select(isSmall, x * 0x1p64, x);
    const auto [fraction, exponent] = x.shape().width == 32 ? splitNormalSingle(scaled) : splitNormalDouble(scaled);
    const Value isZero = scaled == 0.0;
    return {select(isZero, scaled, fraction), select(isZero, 0, select(isSmall, exponent - 64, exponent))};
}

} // namespace phiscope::translator::formulas
