#include "core/compare/proof/algebra.h"

#include "core/eval/evaluate.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace phiscope::compare {
namespace {

using ir::Op;

/// A comparison as another, of which there are fewer.
struct Respelling {
    Op op;
    Op as;
    bool swaps;
    bool negates;
};

constexpr Respelling comparisons[] = {
    {Op::FOrdGreaterThan, Op::FOrdLessThan, true, false},
    {Op::FOrdGreaterThanEqual, Op::FOrdLessThanEqual, true, false},
    {Op::FUnordEqual, Op::FOrdNotEqual, false, true},
    {Op::FUnordNotEqual, Op::FOrdEqual, false, true},
    {Op::FUnordLessThan, Op::FOrdLessThanEqual, true, true},
    {Op::FUnordLessThanEqual, Op::FOrdLessThan, true, true},
    {Op::FUnordGreaterThan, Op::FOrdLessThanEqual, false, true},
    {Op::FUnordGreaterThanEqual, Op::FOrdLessThan, false, true},
    {Op::INotEqual, Op::IEqual, false, true},
    {Op::UGreaterThan, Op::ULessThan, true, false},
    {Op::ULessThanEqual, Op::ULessThan, true, true},
    {Op::UGreaterThanEqual, Op::ULessThan, false, true},
    {Op::SGreaterThan, Op::SLessThan, true, false},
    {Op::SLessThanEqual, Op::SLessThan, true, true},
    {Op::SGreaterThanEqual, Op::SLessThan, false, true},
};

/// Whether a module wants more of its floats than Vulkan gives by default.
bool controlsFloats(const ir::Module& module) {
    constexpr auto floatControls2 = static_cast<spv::Capability>(6029);
    using enum spv::Capability;
    return std::ranges::any_of(std::array{Kernel, SignedZeroInfNanPreserve, DenormPreserve, DenormFlushToZero,
                                          RoundingModeRTZ, floatControls2},
                               [&](spv::Capability capability) { return module.target.declares(capability); });
}

} // namespace

eval::Shape scalarShapeOf(const ir::Types& types, ir::TypeId type) {
    return eval::shapeOf(types, types.scalarOf(type)).value_or(noNumber);
}

bool Algebra::covers(const ir::Module& module, ir::ValueId value) {
    const ir::Instruction instruction = module[value];
    const auto isNumber = [&](ir::ValueId each) { return each && eval::shapeOf(module.types, module[each].type); };
    if (!ir::info(instruction.op).effects.isPure() || instruction.flags.decorated || instruction.flags.nonUniform ||
        !isNumber(value) || !std::ranges::all_of(module.operands(value).toVector(), isNumber)) {
        return false;
    }
    using enum ir::Typing;
    switch (ir::info(instruction.op).typing) {
    case FloatMath:
    case IntMath:
    case Shift:
    case BitField:
    case Scale:
    case Dot:
    case FloatCompare:
    case IntCompare:
    case Logic:
    case Reduce:
    case Select:
    case Lanewise: return true;
    case Bitcast:
        return module.types.lanes(instruction.type) == module.types.lanes(module[module.operands(value)[0]].type);
    default: return false;
    }
}

Scalars Algebra::apply(const ir::Module& module, ir::ValueId value, std::span<const Scalars> operands) {
    const ir::Instruction instruction = module[value];
    const eval::Shape shape = scalarShapeOf(module.types, instruction.type);
    const bool isAsWritten = shape.kind == eval::Kind::Float &&
                             (instruction.flags.exact || instruction.flags.ownFastMath || controlsFloats(module));
    if (instruction.op == Op::Dot) {
        return {dot(shape, operands[0], operands[1], isAsWritten)};
    }
    if (instruction.op == Op::Any || instruction.op == Op::All) {
        Expression result = operands[0].front();
        for (const Expression each : operands[0]) {
            result = lane(instruction.op == Op::Any ? Op::LogicalOr : Op::LogicalAnd, shape, {result, each}, false);
        }
        return {result};
    }
    Scalars result;
    for (std::uint32_t index = 0; index < module.types.lanes(instruction.type); ++index) {
        Scalars own;
        for (const Scalars& operand : operands) {
            own.push_back(operand.at(operand.size() == 1 ? 0 : index));
        }
        result.push_back(
            lane(instruction.op == Op::Scale ? Op::FMul : instruction.op, shape, std::move(own), isAsWritten));
    }
    return result;
}

Expression Algebra::constant(eval::Shape shape, std::uint64_t bits) {
    return expressions_.constant(shape,
                                 tolerance_ == Tolerance::Rounding ? polynomials_.representative(shape, bits) : bits);
}

Expression Algebra::uninterpreted(Op op, eval::Shape shape, Scalars operands, bool isAsWritten) {
    const auto kind = ir::info(op).effects.commutes && operands.size() == 2 ? ExpressionNode::Kind::Symmetric
                                                                            : ExpressionNode::Kind::Opaque;
    return expressions_.make({kind, shape, hashOf(op, isAsWritten), std::move(operands)});
}

Expression Algebra::lane(Op op, eval::Shape shape, Scalars operands, bool isAsWritten) {
    std::optional<Expression> result = logic(op, operands);
    if (!result && !isAsWritten) {
        result = evaluate(op, shape, operands);
    }
    if (!result && shape.kind == eval::Kind::Bool) {
        result = comparison(op, operands, isAsWritten);
    } else if (!result && shape.kind == eval::Kind::Int) {
        result = integer(op, shape, operands);
    } else if (!result && !isAsWritten) {
        result =
            tolerance_ == Tolerance::Rounding ? roundedFloat(op, shape, operands) : exactFloat(op, shape, operands);
    }
    if (op == Op::Bitcast && !result) {
        const ExpressionNode& from = expressions_[operands[0]];
        if (from.shape == shape) {
            return operands[0];
        }
        if (from.label == hashOf(op, false) && expressions_[from.operands[0]].shape == shape) {
            return from.operands[0];
        }
    }
    return result ? *result : uninterpreted(op, shape, std::move(operands), isAsWritten);
}

/// Of constants, or of constants and one choice among constants, as a flag is.
std::optional<Expression> Algebra::evaluate(Op op, eval::Shape shape, const Scalars& operands) {
    const auto isConstant = [&](Expression each) { return expressions_.bitsOf(each).has_value(); };
    const auto open = std::ranges::find_if_not(operands, isConstant);
    if (open == operands.end()) {
        std::vector<eval::Numbers> numbers;
        for (const Expression operand : operands) {
            numbers.push_back({expressions_[operand].shape, {expressions_[operand].numbers[0]}});
        }
        const auto result = eval::evaluate(op, shape, numbers);
        return result && result->defined ? std::optional(constant(shape, result->value.bits[0])) : std::nullopt;
    }
    const ExpressionNode& choice = expressions_[*open];
    if (choice.kind != ExpressionNode::Kind::Choice || !std::ranges::all_of(choice.operands, isConstant) ||
        !std::all_of(open + 1, operands.end(), isConstant)) {
        return std::nullopt;
    }
    std::vector<Case> cases;
    Scalars settled = operands;
    for (std::size_t at = 0; at < choice.operands.size(); ++at) {
        settled[static_cast<std::size_t>(open - operands.begin())] = choice.operands[at];
        cases.push_back({static_cast<Condition>(choice.numbers[at]), lane(op, shape, settled, false)});
    }
    return expressions_.choose(cases);
}

std::optional<Expression> Algebra::logic(Op op, const Scalars& operands) {
    Conditions& conditions = expressions_.conditions;
    const auto test = [&](std::size_t at) { return expressions_.conditionOf(operands[at]); };
    switch (op) {
    case Op::LogicalNot: return expressions_.truth(conditions.opposite(test(0)));
    case Op::LogicalAnd: return expressions_.truth(conditions.both(test(0), test(1)));
    case Op::LogicalOr: return expressions_.truth(conditions.either(test(0), test(1)));
    case Op::LogicalEqual: return expressions_.truth(conditions.choose(test(0), test(1), conditions.opposite(test(1))));
    case Op::LogicalNotEqual:
        return expressions_.truth(conditions.choose(test(0), conditions.opposite(test(1)), test(1)));
    case Op::Select:
        return expressions_.choose(
            std::array{Case{test(0), operands[1]}, Case{conditions.opposite(test(0)), operands[2]}});
    default: return std::nullopt;
    }
}

std::optional<Expression> Algebra::comparison(Op op, const Scalars& operands, bool isAsWritten) {
    const auto* found = std::ranges::find(comparisons, op, &Respelling::op);
    if (found == std::end(comparisons)) {
        return std::nullopt;
    }
    const Expression plain =
        lane(found->as, booleanShape, found->swaps ? Scalars{operands[1], operands[0]} : operands, isAsWritten);
    return found->negates ? logic(Op::LogicalNot, {plain}) : plain;
}

std::optional<Expression> Algebra::integer(Op op, eval::Shape shape, const Scalars& operands) {
    const auto negated = [&](Expression value) {
        return polynomials_.multiply(value, constant(shape, UINT64_MAX)).value();
    };
    const std::uint64_t last = expressions_.bitsOf(operands.back()).value_or(0);
    const bool endsInZero = expressions_.bitsOf(operands.back()) == 0U;
    switch (op) {
    case Op::IAdd: return polynomials_.add(operands[0], operands[1]);
    case Op::ISub: return polynomials_.add(operands[0], negated(operands[1]));
    case Op::IMul: return polynomials_.multiply(operands[0], operands[1]);
    case Op::SNegate: return negated(operands[0]);
    case Op::Not: return polynomials_.add(negated(operands[0]), constant(shape, UINT64_MAX));
    case Op::ShiftLeft:
        if (endsInZero || (last != 0 && last < shape.width)) {
            return polynomials_.multiply(operands[0], constant(shape, std::uint64_t{1} << last));
        }
        return std::nullopt;
    case Op::ShiftRight:
    case Op::ShiftRightSigned: return endsInZero ? std::optional(operands[0]) : std::nullopt;
    case Op::SDiv: return last == 1 ? std::optional(operands[0]) : std::nullopt;
    case Op::UDiv:
    case Op::UMod:
        if (!std::has_single_bit(last)) {
            return std::nullopt;
        }
        return op == Op::UMod
                   ? lane(Op::BitwiseAnd, shape, {operands[0], constant(shape, last - 1)}, false)
                   : lane(Op::ShiftRight, shape,
                          {operands[0], constant(shape, static_cast<unsigned>(std::countr_zero(last)))}, false);
    case Op::BitwiseAnd:
    case Op::BitwiseOr:
    case Op::BitwiseXor: return bitwise(op, shape, operands);
    default: return std::nullopt;
    }
}

/// A run of one of the three ops is a set of operands and one constant.
std::optional<Expression> Algebra::bitwise(Op op, eval::Shape shape, const Scalars& operands) {
    constexpr std::size_t mostInARun = 16;
    const std::uint64_t all = lowBits(shape.width);
    const std::uint64_t neutral = op == Op::BitwiseAnd ? all : 0;
    std::uint64_t bits = neutral;
    std::set<Expression> others;
    const auto include = [&](Expression operand) {
        if (const auto known = expressions_.bitsOf(operand); known && op == Op::BitwiseAnd) {
            bits &= *known;
        } else if (known) {
            bits = op == Op::BitwiseOr ? bits | *known : bits ^ *known;
        } else if (!others.insert(operand).second && op == Op::BitwiseXor) {
            others.erase(operand);
        }
    };
    for (const Expression operand : operands) {
        const ExpressionNode& node = expressions_[operand];
        const bool continuesRun = node.label == hashOf(op) && node.operands.size() <= mostInARun;
        std::ranges::for_each(continuesRun ? node.operands : Scalars{operand}, include);
    }
    if (others.empty() || (op != Op::BitwiseXor && bits == (all ^ neutral))) {
        return constant(shape, bits);
    }
    if (bits != neutral) {
        others.insert(constant(shape, bits));
    }
    return others.size() == 1
               ? *others.begin()
               : expressions_.make(
                     {ExpressionNode::Kind::Symmetric, shape, hashOf(op), {others.begin(), others.end()}});
}

std::optional<Expression> Algebra::roundedFloat(Op op, eval::Shape shape, const Scalars& operands) {
    const auto of = [&](Op inner, Expression first, Expression second) {
        return lane(inner, shape, {first, second}, false);
    };
    switch (op) {
    case Op::FAdd: return polynomials_.add(operands[0], operands[1]);
    case Op::FMul: return polynomials_.multiply(operands[0], operands[1]);
    case Op::FDiv: return polynomials_.divide(operands[0], operands[1]);
    case Op::FNegate: return of(Op::FMul, operands[0], real(shape, -1));
    case Op::FSub: return of(Op::FAdd, operands[0], of(Op::FMul, operands[1], real(shape, -1)));
    case Op::Fma: return of(Op::FAdd, of(Op::FMul, operands[0], operands[1]), operands[2]);
    case Op::FMix:
        return of(Op::FAdd, of(Op::FMul, operands[0], of(Op::FSub, real(shape, 1), operands[2])),
                  of(Op::FMul, operands[1], operands[2]));
    default: return std::nullopt;
    }
}

Algebra::Signed Algebra::signOf(Expression value) {
    const ExpressionNode& node = expressions_[value];
    if (node.label == hashOf(Op::FNegate, false)) {
        return {true, node.operands[0]};
    }
    const bool isNegative =
        node.kind == ExpressionNode::Kind::Constant && std::signbit(decodeFloat(node.numbers[0], node.shape.width));
    return {isNegative, isNegative ? real(node.shape, -decodeFloat(node.numbers[0], node.shape.width)) : value};
}

Expression Algebra::withSign(bool isNegative, Expression value) {
    return isNegative ? lane(Op::FNegate, expressions_[value].shape, {value}, false) : value;
}

// Signs move outwards, which changes no rounding.
std::optional<Expression> Algebra::exactFloat(Op op, eval::Shape shape, const Scalars& operands) {
    if (op == Op::FNegate) {
        const Signed operand = signOf(operands[0]);
        return operand.isNegative ? std::optional(operand.magnitude) : std::nullopt;
    }
    if (op != Op::FAdd && op != Op::FSub && op != Op::FMul && op != Op::FDiv) {
        return std::nullopt;
    }
    Signed first = signOf(operands[0]);
    Signed second = signOf(operands[1]);
    second.isNegative = second.isNegative != (op == Op::FSub);
    const bool areOpposed = first.isNegative != second.isNegative;
    if (op == Op::FDiv) {
        const double divisor = decodeFloat(expressions_.bitsOf(second.magnitude).value_or(0), shape.width);
        int exponent = 0;
        const bool isPowerOfTwo =
            std::frexp(divisor, &exponent) == 0.5 && std::abs(exponent) < (shape.width == 16 ? 14 : 126);
        return withSign(areOpposed, isPowerOfTwo
                                        ? lane(Op::FMul, shape, {first.magnitude, real(shape, 1 / divisor)}, false)
                                        : uninterpreted(op, shape, {first.magnitude, second.magnitude}));
    }
    const Expression neutral = real(shape, op == Op::FMul ? 1 : 0);
    if (first.magnitude == neutral || (second.magnitude != neutral && second.magnitude < first.magnitude)) {
        std::swap(first, second);
    }
    if (op == Op::FMul) {
        return withSign(areOpposed, second.magnitude == neutral
                                        ? first.magnitude
                                        : uninterpreted(op, shape, {first.magnitude, second.magnitude}));
    }
    if (second.magnitude == neutral) {
        return withSign(first.isNegative, first.magnitude);
    }
    if (first.magnitude == second.magnitude && !areOpposed) {
        return withSign(first.isNegative, lane(Op::FMul, shape, {first.magnitude, real(shape, 2)}, false));
    }
    return withSign(first.isNegative,
                    uninterpreted(Op::FAdd, shape, {first.magnitude, withSign(areOpposed, second.magnitude)}));
}

Expression Algebra::dot(eval::Shape shape, const Scalars& first, const Scalars& second, bool isAsWritten) {
    if (tolerance_ == Tolerance::Rounding && !isAsWritten) {
        Expression sum = real(shape, 0);
        for (std::size_t at = 0; at < first.size(); ++at) {
            sum = lane(Op::FAdd, shape, {sum, lane(Op::FMul, shape, {first[at], second.at(at)}, false)}, false);
        }
        return sum;
    }
    Scalars products;
    for (std::size_t at = 0; at < first.size(); ++at) {
        products.push_back(uninterpreted(Op::FMul, shape, {first[at], second.at(at)}, isAsWritten));
    }
    return expressions_.opaque(hashOf(Op::Dot), shape, std::move(products));
}

} // namespace phiscope::compare
