#include "core/translate/formulas/formulas.h"

#include <numbers>

// Vulkan allows exp2 and log2 the whole error that it allows exp and log, so scaling their argument or result would
// leave the bound. Both are series here; log2 only finds the range and gives the special values.

namespace phiscope::translator::formulas {
namespace {

using std::numbers::ln2;
using std::numbers::log2e;

/// From here on, adding 1 changes no float.
constexpr double large = 0x1p30;

// ln 2 in two parts. The first is so short that its product with an exponent is exact.
constexpr double ln2Head = 355.0 / 512;
constexpr double ln2Tail = ln2 - ln2Head;

/// x + n first + n second, summed in this order.
Value plusMultiples(Value x, Value n, double first, double second) {
    const Strictly exact(Strictly::Exact, x);
    return fma(n, second, fma(n, first, x));
}

struct Exponential {
    Value value;
    /// e^x - 1, which keeps its digits near x = 0.
    Value lessOne;
};

Exponential exponential(Value x) {
    // Below this the result rounds to zero.
    const Value bounded = max(x, -151 * ln2);
    const Value n = roundEven(bounded * log2e);
    const Value r = plusMultiples(bounded, n, -ln2Head, -ln2Tail);
    const Value series = r * polynomial(r, {1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040});
    // Ldexp is undefined where it overflows, so a product gives the infinity, and passes a NaN on.
    const Value value = select(x < 128 * ln2, ldexp(series + 1.0, convert(n, Shape::ints())), x * 0x1p127);
    return {value, select(n == 0.0, series, value - 1.0)};
}

/// t / (t + 1), also for a t too large to divide by.
Value overOneMore(Value t) {
    const Value capped = min(t, large);
    return capped / (capped + 1.0);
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
    const Value f = m - 1.0;
    const Value s = f / (m + 1.0);
    const Value square = s * s;
    // The first term, 2s, is taken as f - s f, so that the error of the division touches only a small part of it.
    const Value series = f - s * fma(square, polynomial(square, {-2.0 / 3, -2.0 / 5, -2.0 / 7, -2.0 / 9}), f);
    return select(abs(estimate) < 150.0, plusMultiples(finish(series), n, ln2Tail, ln2Head), estimate);
}

struct Sum {
    Value rounded;
    /// What its logarithm lacks because of the rounding, which near x = 0 is most of the digits.
    Value correction;
};

Sum onePlus(Value x) {
    const Strictly exact(Strictly::Exact, x);
    const Value rounded = 1.0 + x;
    return {rounded, (x - (rounded - 1.0)) / rounded};
}

Value logPlus(Value x, Value addend) {
    return logarithm(x, [&](Value series) { return series + addend; });
}

/// log(1 + excess), where 1 + excess tends to 2x but overflows on the way for a large x.
Value logTendingToDouble(Value x, Value excess) {
    const Value isLarge = x > large;
    const auto [sum, correction] = onePlus(excess);
    return logPlus(select(isLarge, x, sum), select(isLarge, ln2, correction));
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
    return withSignOf(x, 0.5 * (grown + overOneMore(grown)));
}

Value cosh(Value x) {
    const Value grown = exponential(abs(x)).lessOne;
    return fma(0.5 * grown, overOneMore(grown), 1.0);
}

Value tanh(Value x) {
    // A falling exponential cannot overflow, however large x is.
    const Value fallen = exponential(-2.0 * abs(x)).lessOne;
    return withSignOf(x, abs(fallen) / (fallen + 2.0));
}

Value asinh(Value x) {
    const Value size = abs(x);
    const Value square = x * x;
    const Value root = sqrt(square + 1.0);
    const Value rootLessOne = select(size < 1.0, square / (root + 1.0), root - 1.0);
    return withSignOf(x, logTendingToDouble(size, size + rootLessOne));
}

Value acosh(Value x) {
    const Value pastOne = x - 1.0;
    return logTendingToDouble(x, pastOne + sqrt(pastOne * (x + 1.0)));
}

Value atanh(Value x) {
    const Value size = abs(x);
    const auto [sum, correction] = onePlus(2.0 * size / (1.0 - size));
    return withSignOf(x, 0.5 * logPlus(sum, correction));
}

} // namespace phiscope::translator::formulas
