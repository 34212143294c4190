#pragma once

#include "core/eval/numbers.h"
#include "core/ir/op.h"

#include <random>
#include <span>

// The rules of "Precision and Operation of SPIR-V Instructions" in the Vulkan specification, as interval arithmetic.
// Vulkan asks no more of doubles than of singles; here they are held to as many ULP of their own.

namespace phiscope::test::vulkan {

using Real = long double;

Real ulp(Real x, unsigned width);
Real smallestNormal(unsigned width);
Real largest(unsigned width);

/// A number, and the floats that Vulkan permits in its place.
struct Number {
    Real exact = 0;
    Real low = 0;
    Real high = 0;
    unsigned width = 32;

    static Number exactly(Real value, unsigned width) { return {value, value, value, width}; }
    /// Rounded either way.
    static Number rounded(Real value, unsigned width);
    static Number withinUlp(Real value, Real count, unsigned width);
    static Number anything(Real value, unsigned width);

    Number constant(Real value) const { return rounded(value, width); }
    bool isBounded() const;
    /// How far from the exact number a result may be.
    Real tolerance() const;
};

Number operator-(Number a);
Number operator+(Number a, Number b);
Number operator-(Number a, Number b);
Number operator*(Number a, Number b);
Number operator/(Number a, Number b);
Number dot(std::span<const Number> a, std::span<const Number> b);
Number sqrt(Number a);
Number inverseSqrt(Number a);
Number sin(Number a);
Number cos(Number a);
Number exp(Number a);
Number log(Number a);
Number atan2(Number y, Number x);
/// `a` where `test` is negative and `b` elsewhere; anything where it could be either.
Number ifNegative(Number test, Number a, Number b);

/// Hardware that is as bad as Vulkan permits: each op errs as far as it may, up or down at random.
struct WorstHardware {
    std::mt19937_64 random;

    void operator()(ir::Op op, std::span<const eval::Numbers> operands, eval::Numbers& result);
};

} // namespace phiscope::test::vulkan
