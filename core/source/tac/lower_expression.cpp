#include "core/source/tac/lower_expression.h"

#include "core/base/diagnostic.h"

#include <fmt/format.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace phiscope::source::tac {
namespace {

using spirv::Id;
using spv::Op;

struct Encoding {
    Operator op;
    Op onIntegers;
    /// OpNop if it takes none.
    Op onFloats = Op::OpNop;
};

constexpr Encoding encodings[] = {
    {Operator::Add, Op::OpIAdd, Op::OpFAdd},
    {Operator::Subtract, Op::OpISub, Op::OpFSub},
    {Operator::Multiply, Op::OpIMul, Op::OpFMul},
    {Operator::Divide, Op::OpSDiv, Op::OpFDiv},
    {Operator::Remainder, Op::OpSRem, Op::OpFRem},
    {Operator::Negate, Op::OpSNegate, Op::OpFNegate},
    {Operator::BitAnd, Op::OpBitwiseAnd},
    {Operator::BitOr, Op::OpBitwiseOr},
    {Operator::BitXor, Op::OpBitwiseXor},
    {Operator::BitNot, Op::OpNot},
    {Operator::ShiftLeft, Op::OpShiftLeftLogical},
    {Operator::ShiftRight, Op::OpShiftRightArithmetic},
    {Operator::Less, Op::OpSLessThan, Op::OpFOrdLessThan},
    {Operator::LessOrEqual, Op::OpSLessThanEqual, Op::OpFOrdLessThanEqual},
    {Operator::Greater, Op::OpSGreaterThan, Op::OpFOrdGreaterThan},
    {Operator::GreaterOrEqual, Op::OpSGreaterThanEqual, Op::OpFOrdGreaterThanEqual},
    {Operator::Equal, Op::OpIEqual, Op::OpFOrdEqual},
    {Operator::NotEqual, Op::OpINotEqual, Op::OpFUnordNotEqual},
};

GLSLstd450 extendedEncoding(Operator op, bool onFloats) {
    switch (op) {
    case Operator::Abs: return onFloats ? GLSLstd450FAbs : GLSLstd450SAbs;
    case Operator::Min: return onFloats ? GLSLstd450FMin : GLSLstd450SMin;
    case Operator::Max: return onFloats ? GLSLstd450FMax : GLSLstd450SMax;
    default: return GLSLstd450Sqrt;
    }
}

} // namespace

void ExpressionLowering::setLine(std::uint32_t line) {
    line_ = line;
    writer_.setLine(line);
}

Id ExpressionLowering::valueAs(Type type, const Expression& expression) {
    const Type own = variables_.typeOf(expression);
    if (expression.kind == Expression::Kind::Number && (own != Type::Float || type != Type::Int)) {
        return writer_.constant(type, expression.number);
    }
    const Id value = valueOf(expression);
    if (own == type) {
        return value;
    }
    if (own == Type::Bool) {
        return writer_.value(Op::OpSelect, writer_.type(type),
                             {value, writer_.constant(type, 1), writer_.constant(type, 0)});
    }
    if (type == Type::Bool) {
        return writer_.value(own == Type::Int ? Op::OpINotEqual : Op::OpFUnordNotEqual, writer_.type(type),
                             {value, writer_.constant(own, 0)});
    }
    return writer_.value(type == Type::Int ? Op::OpConvertFToS : Op::OpConvertSToF, writer_.type(type), {value});
}

Id ExpressionLowering::integer(const Expression& expression, std::string_view role) {
    if (variables_.typeOf(expression) == Type::Float) {
        throw Error(fmt::format("{} must be an integer, and this is a float: convert it with int(x)", role), line_);
    }
    return valueAs(Type::Int, expression);
}

Id ExpressionLowering::pointerTo(const Expression& place) {
    const std::size_t index = variables_.indexOf(place.name);
    const Storage& storage = storage_[index];
    if (place.kind == Expression::Kind::Variable) {
        return storage.local;
    }
    const Variable& array = variables_.all()[index];
    const Expression& at = place.operands.front();
    if (at.kind == Expression::Kind::Number && (at.number < 0 || at.number >= array.length)) {
        throw Error(fmt::format("{} has the elements 0 to {}, and not {}; 'int {}[N]' declares another length",
                                array.name, array.length - 1, at.number, array.name),
                    line_);
    }
    const Id element = harmless(integer(at, "an index"), 0);
    return writer_.value(Op::OpAccessChain, writer_.pointerType(spv::StorageClass::StorageBuffer, array.type),
                         {storage.block, writer_.constant(Type::Int, storage.member), element});
}

Id ExpressionLowering::loadInput(std::size_t variable) {
    const Type type = variables_.all()[variable].type;
    const Id pointer =
        writer_.value(Op::OpAccessChain, writer_.pointerType(spv::StorageClass::Uniform, type),
                      {storage_[variable].block, writer_.constant(Type::Int, storage_[variable].member)});
    return writer_.value(Op::OpLoad, writer_.type(type), {pointer});
}

Id ExpressionLowering::valueOf(const Expression& expression) {
    switch (expression.kind) {
    case Expression::Kind::Number: return writer_.constant(expression.type, expression.number);
    case Expression::Kind::Unknown: return loadInput(variables_.indexOf(expression.name));
    case Expression::Kind::Operation: return operationValue(expression);
    default: break;
    }
    const Id pointer = pointerTo(expression);
    return writer_.value(Op::OpLoad, writer_.type(variables_.typeOf(expression)), {pointer});
}

Id ExpressionLowering::guardedValue(Guard guard, Type type, const Expression& expression) {
    guards_.push_back(guard);
    const Id value = valueAs(type, expression);
    guards_.pop_back();
    return value;
}

/// `&&`, `||` and `?:` may add no block, so both sides run. A divisor or an index on the side that does not count is
/// replaced, as `b != 0 && a / b > 1` needs.
Id ExpressionLowering::harmless(Id operand, std::int32_t substitute) {
    for (const Guard& guard : guards_) {
        const Id other = writer_.constant(Type::Int, substitute);
        operand = writer_.value(Op::OpSelect, writer_.type(Type::Int),
                                guard.holds ? Writer::Words{guard.condition, operand, other}
                                            : Writer::Words{guard.condition, other, operand});
    }
    return operand;
}

Id ExpressionLowering::operationValue(const Expression& operation) {
    using enum Operator;
    const Operator op = operation.op;
    const std::vector<Expression>& operands = operation.operands;
    const Type type = variables_.typeOf(operation);
    const Id resultType = writer_.type(type);
    if (op == ToInt || op == ToFloat) {
        return valueAs(type, operands[0]);
    }
    if (op == Not) {
        return writer_.value(Op::OpLogicalNot, resultType, {valueAs(Type::Bool, operands[0])});
    }
    if (op == And || op == Or) {
        const Id left = valueAs(Type::Bool, operands[0]);
        return writer_.value(op == And ? Op::OpLogicalAnd : Op::OpLogicalOr, resultType,
                             {left, guardedValue({left, op == And}, Type::Bool, operands[1])});
    }
    if (op == Choose) {
        const Id condition = valueAs(Type::Bool, operands[0]);
        return writer_.value(Op::OpSelect, resultType,
                             {condition, guardedValue({condition, true}, type, operands[1]),
                              guardedValue({condition, false}, type, operands[2])});
    }

    const Type common = op == Sqrt
                            ? Type::Float
                            : arithmeticType(variables_.typeOf(operands.front()), variables_.typeOf(operands.back()));
    const auto* encoding = std::ranges::find(encodings, op, &Encoding::op);
    const bool isCore = encoding != std::end(encodings);
    Writer::Words values;
    for (const Expression& operand : operands) {
        const bool wantsInteger = isCore && encoding->onFloats == Op::OpNop;
        values.push_back(wantsInteger ? integer(operand, "what a bit operator works on") : valueAs(common, operand));
    }
    if (!isCore) {
        return writer_.extended(extendedEncoding(op, common == Type::Float), resultType, values);
    }
    if ((op == Divide || op == Remainder) && common == Type::Int) {
        if (operands[1].kind != Expression::Kind::Number) {
            values[1] = harmless(values[1], 1);
        } else if (operands[1].number == 0) {
            throw Error("this divides by zero", line_);
        }
    }
    return writer_.value(common == Type::Float ? encoding->onFloats : encoding->onIntegers, resultType, values);
}

} // namespace phiscope::source::tac
