#include "core/translate/formulas/formulas.h"

#include <numbers>

// Vulkan allows exp2 and log2 the whole error that it allows exp and log, so scaling their argument or result would
// leave the bound. Both are series here, and the hardware's ops only find the range and give the special values.

namespace phiscope::translate::formulas {
namespace {

using std::numbers::ln2;
using std::numbers::log2e;

/// From here on, adding 1 changes no float.
constexpr double large = 0x1p30;

/// x - n ln 2 for a whole n, in two steps of which the first is exact.
Value lessMultipleOfLn2(Value x, Value n) {
    constexpr double ln2Head = 355.0 / 512;
    const Strictly exact(Strictly::Exact, x);
    return fma(n, ln2Head - ln2, fma(n, -ln2Head, x));
}

struct Exponential {
    Value value;
    /// e^x - 1, which keeps its digits near x = 0.
    Value lessOne;
};

Exponential exponential(Value x) {
    const Value power = x * log2e;
    const Value n = roundEven(power);
    const Value r = lessMultipleOfLn2(x, n);
    const Value series = r * polynomial(r, {1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040});
    // Ldexp is undefined where it overflows.
    const Value value = select(abs(power) < 128.0, ldexp(series + 1.0, convert(n, Shape::ints())), exp2(power));
    return {value, select(n == 0.0, series, value - 1.0)};
}

/// With x = m 2^n and m near 1, log x = n ln 2 + 2 atanh((m - 1) / (m + 1)). `finish` may add a small term to the
/// latter.
template <typename Finish>
Value logarithm(Value x, Finish finish) {
    const Value estimate = log2(x);
    // Ldexp may give zero for an exponent below -126, and is undefined past 128, so it is applied in two halves.
    const Value n = roundEven(estimate);
    const Value shift = convert(-n, Shape::ints());
    const Value half = shift >> 1;
    const Value m = ldexp(ldexp(x, half), shift - half);
    const Value s = (m - 1.0) / (m + 1.0);
    const Value square = s * s;
    const Value series = fma(s * square, polynomial(square, {2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9}), s + s);
    return select(abs(estimate) < 150.0, fma(n, ln2, finish(series)), estimate);
}

/// log(1 + x), which keeps its digits near x = 0 by adding back what the sum lost.
Value logOfOnePlus(Value x) {
    const auto [sum, lost] = [&] {
        const Strictly exact(Strictly::Exact, x);
        const Value rounded = 1.0 + x;
        return std::pair(rounded, x - (rounded - 1.0));
    }();
    const Value correction = lost / min(sum, large);
    return logarithm(sum, [&](Value series) { return series + correction; });
}

/// log(1 + excess), where 1 + excess tends to 2x but overflows on the way for a large x.
Value logTendingToDouble(Value x, Value excess) {
    const Value isLarge = x > large;
    return logOfOnePlus(select(isLarge, x, excess)) + select(isLarge, like(x, ln2), 0.0);
}

} // namespace

Value exp(Value x) {
    return exponential(x).value;
}

Value log(Value x) {
    return logarithm(x, std::identity());
}

Value sinh(Value x) {
    const Value grown = exponential(abs(x)).lessOne;
    const Value capped = min(grown, large);
    return withSignOf(x, 0.5 * (grown + capped / (capped + 1.0)));
}

Value cosh(Value x) {
    const Value grown = exp(abs(x));
    return 0.5 * (grown + 1.0 / min(grown, large));
}

Value tanh(Value x) {
    // A falling exponential cannot overflow, however large x is.
    const Value fallen = exponential(-2.0 * abs(x)).lessOne;
    return withSignOf(x, abs(fallen) / (fallen + 2.0));
}

Value asinh(Value x) {
    const Value size = abs(x);
    const Value square = x * x;
    return withSignOf(x, logTendingToDouble(size, size + square / (1.0 + sqrt(square + 1.0))));
}

Value acosh(Value x) {
    const Value pastOne = x - 1.0;
    return logTendingToDouble(x, pastOne + sqrt(pastOne * (x + 1.0)));
}

Value atanh(Value x) {
    const Value size = abs(x);
    return withSignOf(x, 0.5 * logOfOnePlus(2.0 * size / (1.0 - size)));
}

} // namespace phiscope::translate::formulas
