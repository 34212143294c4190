#include "tests/core/translate/formulas/precision.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>

namespace phiscope::test::vulkan {
namespace {

constexpr Real infinity = std::numeric_limits<Real>::infinity();

int fractionBits(unsigned width) {
    return width == 16 ? 10 : width == 32 ? 23 : 52;
}

int highestExponent(unsigned width) {
    return width == 16 ? 15 : width == 32 ? 127 : 1023;
}

/// The spacing of the floats from |x| upwards.
Real spacing(Real x, unsigned width) {
    const int exponent = std::clamp(std::ilogb(x), 1 - highestExponent(width), highestExponent(width));
    return std::ldexp(Real{1}, exponent - fractionBits(width));
}

Real floatBelow(Real x, unsigned width) {
    const Real step = spacing(x, width);
    return std::floor(x / step) * step;
}

Real floatAbove(Real x, unsigned width) {
    return -floatBelow(-x, width);
}

/// A subnormal may be flushed to zero, and what is too large may be infinite.
Number between(Real exact, Real low, Real high, unsigned width) {
    if (!(low >= -largest(width) && high <= largest(width))) {
        return Number::anything(exact, width);
    }
    return {exact, low > 0 && low < smallestNormal(width) ? 0 : low,
            high < 0 && high > -smallestNormal(width) ? 0 : high, width};
}

Number withinError(Real value, Real error, unsigned width) {
    return between(value, floatAbove(value - error, width), floatBelow(value + error, width), width);
}

/// What a rule for single numbers permits over the ranges of two operands, in each of which it is monotonic.
template <typename Rule>
Number overCorners(Number a, Number b, Rule rule) {
    Number all = rule(a.exact, b.exact);
    if (!a.isBounded() || !b.isBounded()) {
        return Number::anything(all.exact, a.width);
    }
    if (a.tolerance() == 0 && b.tolerance() == 0) {
        return all;
    }
    for (const Real x : {a.low, a.high}) {
        for (const Real y : {b.low, b.high}) {
            const Number corner = rule(x, y);
            all.low = std::min(all.low, corner.low);
            all.high = std::max(all.high, corner.high);
        }
    }
    return all;
}

template <typename Rule>
Number overEnds(Number a, Rule rule) {
    return overCorners(a, a.constant(1), [&](Real x, Real) { return rule(x); });
}

/// The same for a function that is good to `count` ULP.
template <typename Function>
Number withinUlpOver(Number a, Number b, Real count, Function function) {
    const Number values = overCorners(a, b, [&](Real x, Real y) { return Number::exactly(function(x, y), a.width); });
    Number all = overCorners(a, b, [&](Real x, Real y) { return Number::withinUlp(function(x, y), count, a.width); });
    // An ULP doubles past a power of two, so a value just past one may err further inwards than the range's end.
    const Real inner = std::min(std::abs(values.low), std::abs(values.high));
    const Real outer = std::max(std::abs(values.low), std::abs(values.high));
    if (const Real power = std::exp2(std::logb(std::nextafter(inner, Real{0})) + 1); inner > 0 && power < outer) {
        const Number past = withinError(std::copysign(power, values.exact), count * spacing(power, a.width), a.width);
        all.low = std::min(all.low, past.low);
        all.high = std::max(all.high, past.high);
    }
    return all;
}

Number sinusoid(Real value, Number angle) {
    return std::abs(angle.exact) <= std::numbers::pi
               ? withinError(value, angle.width == 16 ? 0x1p-7 : 0x1p-11, angle.width)
               : Number::anything(value, angle.width);
}

Number exponential(Real value, Real x, unsigned width) {
    return Number::withinUlp(value, (width == 16 ? 1 : 3) + 2 * std::abs(x), width);
}

Number logarithm(Real value, Real x, unsigned width) {
    return x >= 0.5 && x <= 2 ? withinError(value, width == 16 ? 0x1p-7 : 0x1p-21, width)
                              : Number::withinUlp(value, 3, width);
}

std::optional<Number> permitted(ir::Op op, std::span<const eval::Numbers> operands, unsigned lane, unsigned width) {
    const auto at = [&](std::size_t index) { return Number::exactly(operands[index].asFloat(lane), width); };
    const auto lanesOf = [&](const eval::Numbers& vector) {
        std::vector<Number> lanes;
        for (unsigned each = 0; each < vector.shape.lanes; ++each) {
            lanes.push_back(Number::exactly(vector.asFloat(each), width));
        }
        return lanes;
    };
    using enum ir::Op;
    switch (op) {
    case FAdd: return at(0) + at(1);
    case FSub: return at(0) - at(1);
    case FMul:
    case Scale: return at(0) * at(1);
    case FDiv: return at(0) / at(1);
    case Fma: return at(0) * at(1) + at(2);
    case Dot: return dot(lanesOf(operands[0]), lanesOf(operands[1]));
    case Sqrt: return sqrt(at(0));
    case InverseSqrt: return inverseSqrt(at(0));
    case Sin: return sin(at(0));
    case Cos: return cos(at(0));
    case Exp2: return exponential(std::exp2(at(0).exact), at(0).exact, width);
    case Log2: return logarithm(std::log2(at(0).exact), at(0).exact, width);
    case Ldexp: return Number::rounded(std::ldexp(at(0).exact, static_cast<int>(operands[1].asSigned(lane))), width);
    case FConvert: return Number::rounded(at(0).exact, width);
    default: return std::nullopt;
    }
}

} // namespace

// At a power of two it is the smaller spacing, that below.
Real ulp(Real x, unsigned width) {
    return spacing(std::nextafter(x, Real{0}), width);
}

Real smallestNormal(unsigned width) {
    return width == 16 ? 0x1p-14 : width == 32 ? FLT_MIN : DBL_MIN;
}

Real largest(unsigned width) {
    return width == 16 ? 65504 : width == 32 ? FLT_MAX : DBL_MAX;
}

Number Number::rounded(Real value, unsigned width) {
    return between(value, floatBelow(value, width), floatAbove(value, width), width);
}

Number Number::withinUlp(Real value, Real count, unsigned width) {
    return withinError(value, count * ulp(value, width), width);
}

Number Number::anything(Real value, unsigned width) {
    return {value, -infinity, infinity, width};
}

bool Number::isBounded() const {
    return std::isfinite(low) && std::isfinite(high);
}

Real Number::tolerance() const {
    return std::max(std::abs(exact - low), std::abs(exact - high));
}

Number operator-(Number a) {
    return {-a.exact, -a.high, -a.low, a.width};
}

Number operator+(Number a, Number b) {
    return overCorners(a, b, [&](Real x, Real y) { return a.constant(x + y); });
}

Number operator-(Number a, Number b) {
    return a + -b;
}

Number operator*(Number a, Number b) {
    return overCorners(a, b, [&](Real x, Real y) { return a.constant(x * y); });
}

Number operator/(Number a, Number b) {
    const Real least = smallestNormal(a.width);
    const Number size = b.exact < 0 ? -b : b;
    if (!(size.low >= least && size.high <= 1 / least)) {
        return Number::anything(a.exact / b.exact, a.width);
    }
    return withinUlpOver(a, b, 2.5, std::divides());
}

Number dot(std::span<const Number> a, std::span<const Number> b) {
    Number sum = a[0] * b[0];
    for (std::size_t lane = 1; lane < a.size(); ++lane) {
        sum = sum + a[lane] * b[lane];
    }
    return sum;
}

Number sqrt(Number a) {
    Number root = a.constant(1) / inverseSqrt(a);
    root.exact = std::sqrt(a.exact);
    return root;
}

Number inverseSqrt(Number a) {
    return withinUlpOver(a.constant(1), a, 2, [](Real one, Real x) { return one / std::sqrt(x); });
}

Number sin(Number a) {
    return sinusoid(std::sin(a.exact), a);
}

Number cos(Number a) {
    return sinusoid(std::cos(a.exact), a);
}

Number exp(Number a) {
    return overEnds(a, [&](Real x) { return exponential(std::exp(x), x, a.width); });
}

Number log(Number a) {
    return overEnds(a, [&](Real x) { return logarithm(std::log(x), x, a.width); });
}

Number atan2(Number y, Number x) {
    return overCorners(y, x, [&](Real rise, Real run) {
        return rise == 0 && run == 0 ? Number::anything(NAN, y.width)
                                     : Number::withinUlp(std::atan2(rise, run), y.width == 16 ? 5 : 4096, y.width);
    });
}

Number ifNegative(Number test, Number a, Number b) {
    return test.high < 0 ? a : test.low >= 0 ? b : Number::anything(NAN, a.width);
}

void WorstHardware::operator()(ir::Op op, std::span<const eval::Numbers> operands, eval::Numbers& result) {
    for (unsigned lane = 0; result.shape.kind == eval::Kind::Float && lane < result.shape.lanes; ++lane) {
        if (const auto range = permitted(op, operands, lane, result.shape.width); range && range->isBounded()) {
            const Real end = random() % 2 == 0 ? range->low : range->high;
            result.setFloat(lane, static_cast<double>(end == 0 ? std::copysign(end, result.asFloat(lane)) : end));
        }
    }
}

} // namespace phiscope::test::vulkan
