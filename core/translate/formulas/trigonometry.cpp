#include "core/translate/formulas/formulas.h"

#include <numbers>

namespace phiscope::translator::formulas {
namespace {

using std::numbers::pi;

/// For t in [0, 1]. A minimax fit, with a relative error of 1.1e-7.
Value atanOfRatio(Value t) {
    return t * polynomial(t * t, {1.0, -0.333323921, 0.1997421823, -0.1404133558, 0.09968466537, -0.06020275929,
                                  0.02473365413, -0.004822388727});
}

/// Past 1/2 the arc sine grows too steep for a polynomial, but there acos |x| = 2 asin sqrt((1 - |x|) / 2).
struct ReducedArc {
    Value isSteep;
    /// acos |x| / 2 where it is steep, and asin |x| elsewhere.
    Value angle;
};

ReducedArc reduceArc(Value x) {
    const Value size = abs(x);
    const Value isSteep = size > 0.5;
    const Value square = select(isSteep, fma(size, -0.5, 0.5), x * x);
    // A minimax fit on [0, 1/2], with a relative error of 8.9e-8.
    const Value ratio = polynomial(square, {1.0, 0.1666558, 0.07540530994, 0.04003501546, 0.04995302886});
    return {isSteep, select(isSteep, sqrt(square), size) * ratio};
}

} // namespace

Value radians(Value angle) {
    return angle * (pi / 180);
}

Value degrees(Value angle) {
    return angle * (180 / pi);
}

Value tan(Value x) {
    return sin(x) / cos(x);
}

Value asin(Value x) {
    const auto [isSteep, angle] = reduceArc(x);
    return withSignOf(x, select(isSteep, fma(angle, -2.0, pi / 2), angle));
}

Value acos(Value x) {
    const auto [isSteep, angle] = reduceArc(x);
    const Value ofSize = select(isSteep, 2.0 * angle, pi / 2 - angle);
    return select(x < 0.0, pi - ofSize, ofSize);
}

Value atan(Value x) {
    const Value size = abs(x);
    const Value isSteep = size > 1.0;
    const Value angle = atanOfRatio(select(isSteep, 1.0 / size, size));
    return withSignOf(x, select(isSteep, pi / 2 - angle, angle));
}

Value atan2(Value y, Value x) {
    const Value rise = abs(y);
    const Value run = abs(x);
    const Value isSteep = rise > run;
    const Value small = select(isSteep, run, rise);
    const Value large = select(isSteep, rise, run);
    const Value quotient = [&] {
        // Division need not work for a divisor past 2^126, so the scale must not be cancelled.
        const Strictly exact(Strictly::Exact, x);
        const Value scale = select(large > 0x1p126, like(x, 0.25), 1.0);
        return (small * scale) / (large * scale);
    }();
    // Two zeros give 0 and two infinities 1, where their quotient is NaN.
    const Value angle = atanOfRatio(select(small == large, sign(large), quotient));
    const Value inQuadrant = select(isSteep, pi / 2 - angle, angle);
    return withSignOf(y, select(x < 0.0, pi - inQuadrant, inQuadrant));
}

} // namespace phiscope::translator::formulas
