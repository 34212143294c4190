#pragma once

#include "core/ir/expression.h"

// The vocabulary of expressions. A word picks its op by its operands' type, which they must share; a literal takes
// that type, and a scalar is repeated over the lanes of a vector. Anything else throws TypeError.

namespace phiscope::ir::expr {

/// `value` with the shape of `model`.
Value like(Value model, Value value);
/// The lanes of all parts, in order.
Value join(Items<Value> parts);

Value operator-(Value a);
Value operator+(Value a, Value b);
Value operator-(Value a, Value b);
Value operator*(Value a, Value b);
Value operator/(Value a, Value b);
/// With the sign of `a`, as in C.
Value operator%(Value a, Value b);
/// With the sign of `b`, as in GLSL.
Value mod(Value a, Value b);

// Lane by lane. As in C, only != holds for a NaN.
Value operator==(Value a, Value b);
Value operator!=(Value a, Value b);
Value operator<(Value a, Value b);
Value operator<=(Value a, Value b);
Value operator>(Value a, Value b);
Value operator>=(Value a, Value b);
Value isNan(Value a);
Value isInf(Value a);

// Both sides are always computed.
Value operator!(Value a);
Value operator&&(Value a, Value b);
Value operator||(Value a, Value b);
Value any(Value a);
Value all(Value a);
Value select(Value condition, Value ifTrue, Value ifFalse);

Value abs(Value a);
Value sign(Value a);
Value min(Value a, Value b);
Value max(Value a, Value b);
Value clamp(Value a, Value low, Value high);

// Floats only.
Value saturate(Value a);
Value mix(Value a, Value b, Value share);
Value fma(Value a, Value b, Value c);
/// Of two scalars, their product.
Value dot(Value a, Value b);
Value floor(Value a);
Value ceil(Value a);
Value trunc(Value a);
Value roundEven(Value a);
Value fract(Value a);
Value sqrt(Value a);
Value inverseSqrt(Value a);
Value sin(Value a);
Value cos(Value a);
Value exp2(Value a);
Value log2(Value a);
Value pow(Value a, Value b);
Value ldexp(Value a, Value exponent);

// Integers only. Amounts, offsets and counts may be of any integer type.
Value operator~(Value a);
Value operator&(Value a, Value b);
Value operator|(Value a, Value b);
Value operator^(Value a, Value b);
Value operator<<(Value a, Value amount);
/// Fills with the sign if `a` is signed.
Value operator>>(Value a, Value amount);
Value bitCount(Value a);
Value bitReverse(Value a);
Value findLsb(Value a);
Value findMsb(Value a);
/// Extends the sign if `a` is signed.
Value bitFieldExtract(Value a, Value offset, Value count);
Value bitFieldInsert(Value a, Value field, Value offset, Value count);

/// A result and what does not fit in it: the carry, the borrow or the upper half of a product.
struct Wide {
    Value low;
    Value high;
};
Wide addCarry(Value a, Value b);
Wide subBorrow(Value a, Value b);
Wide multiplyWide(Value a, Value b);

/// The same number in each lane, of the kind and width of `to`. A boolean is 0 or 1, and a number is true unless 0.
Value convert(Value a, Shape to);
/// The same bits. If the lanes differ, the first holds the lowest bits.
Value bitcast(Value a, Shape to);
/// Rounds 32-bit floats to what 16 bits can hold.
Value quantizeToHalf(Value a);

/// How 32-bit floats share one word.
enum class Packing : std::uint8_t { Snorm4x8, Unorm4x8, Snorm2x16, Unorm2x16, Half2x16 };
Value pack(Packing packing, Value floats);
Value unpack(Packing packing, Value word);

} // namespace phiscope::ir::expr
