#pragma once

#include "core/ir/expression_words.h"

// The formulas as functions of values. Each stays inside Vulkan's bound for its instruction even where every op under
// it is only as good as Vulkan demands. `formula.cpp` checks the operands and gives each its instruction.

namespace phiscope::translator::formulas {

using ir::expr::Shape;
using ir::expr::Strictly;
using ir::expr::Value;

/// Two to four columns of one type.
using Matrix = std::vector<Value>;

// trigonometry.cpp. The inverse functions take 32-bit floats.
Value radians(Value angle);
Value degrees(Value angle);
Value tan(Value x);
Value asin(Value x);
Value acos(Value x);
Value atan(Value x);
Value atan2(Value y, Value x);

// exponential.cpp. All take 32-bit floats.
Value exp(Value x);
Value log(Value x);
Value sinh(Value x);
Value cosh(Value x);
Value tanh(Value x);
Value asinh(Value x);
Value acosh(Value x);
Value atanh(Value x);

// common.cpp
/// c0 + c1 x + c2 x² + ...
Value polynomial(Value x, ir::Items<double> coefficients);
/// `magnitude`, negated where the 32-bit float `x` has its sign bit set.
Value withSignOf(Value x, Value magnitude);
Value step(Value edge, Value x);
Value smoothStep(Value edge0, Value edge1, Value x);
Value nMin(Value x, Value y);
Value nMax(Value x, Value y);
Value nClamp(Value x, Value low, Value high);
/// The result of Modf or Frexp, and what it gives beside it: the whole part or the exponent.
struct Split {
    Value fraction;
    Value rest;
};
Split modf(Value x);
/// The exponent is a signed 32-bit integer.
Split frexp(Value x);

// geometry.cpp
Value length(Value x);
Value distance(Value a, Value b);
Value normalize(Value x);
Value cross(Value a, Value b);
Value faceForward(Value normal, Value incident, Value reference);
Value reflect(Value incident, Value normal);
Value refract(Value incident, Value normal, Value eta);

// matrix.cpp
Matrix transpose(const Matrix& m);
Matrix matrixTimesScalar(const Matrix& m, Value scalar);
Value vectorTimesMatrix(Value v, const Matrix& m);
Value matrixTimesVector(const Matrix& m, Value v);
Matrix matrixTimesMatrix(const Matrix& left, const Matrix& right);
Matrix outerProduct(Value column, Value row);
Value determinant(const Matrix& m);
Matrix inverse(const Matrix& m);

/// Where an operand is not broadcast: throws TypeError unless it has this very shape.
void require(Value operand, Shape shape);

} // namespace phiscope::translator::formulas
