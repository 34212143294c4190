// Arithmetic, comparisons and logic, a lane at a time.

#include "core/llvm/lower/context.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace phiscope::llvm {
namespace {

using ir::Op;

/// Those that are one instruction or one intrinsic of LLVM.
struct Direct {
    enum class Form : std::uint8_t { Binary, Compare, Intrinsic };

    Op op;
    Form form;
    std::string_view name;
};

using enum Direct::Form;

// clang-format off
constexpr auto directOps = std::to_array<Direct>({
    {Op::FAdd, Binary, "fadd"}, {Op::FSub, Binary, "fsub"}, {Op::FMul, Binary, "fmul"}, {Op::Scale, Binary, "fmul"},
    {Op::FDiv, Binary, "fdiv"}, {Op::IAdd, Binary, "add"}, {Op::ISub, Binary, "sub"}, {Op::IMul, Binary, "mul"},
    {Op::BitwiseAnd, Binary, "and"}, {Op::BitwiseOr, Binary, "or"}, {Op::BitwiseXor, Binary, "xor"},
    {Op::LogicalAnd, Binary, "and"}, {Op::LogicalOr, Binary, "or"}, {Op::LogicalNotEqual, Binary, "xor"},

    {Op::FOrdEqual, Compare, "oeq"}, {Op::FOrdNotEqual, Compare, "one"},
    {Op::FOrdLessThan, Compare, "olt"}, {Op::FOrdLessThanEqual, Compare, "ole"},
    {Op::FOrdGreaterThan, Compare, "ogt"}, {Op::FOrdGreaterThanEqual, Compare, "oge"},
    {Op::FUnordEqual, Compare, "ueq"}, {Op::FUnordNotEqual, Compare, "une"},
    {Op::FUnordLessThan, Compare, "ult"}, {Op::FUnordLessThanEqual, Compare, "ule"},
    {Op::FUnordGreaterThan, Compare, "ugt"}, {Op::FUnordGreaterThanEqual, Compare, "uge"},
    {Op::IEqual, Compare, "eq"}, {Op::INotEqual, Compare, "ne"}, {Op::LogicalEqual, Compare, "eq"},
    {Op::ULessThan, Compare, "ult"}, {Op::ULessThanEqual, Compare, "ule"},
    {Op::UGreaterThan, Compare, "ugt"}, {Op::UGreaterThanEqual, Compare, "uge"},
    {Op::SLessThan, Compare, "slt"}, {Op::SLessThanEqual, Compare, "sle"},
    {Op::SGreaterThan, Compare, "sgt"}, {Op::SGreaterThanEqual, Compare, "sge"},

    {Op::Round, Intrinsic, "roundeven"}, {Op::RoundEven, Intrinsic, "roundeven"}, {Op::Trunc, Intrinsic, "trunc"},
    {Op::FAbs, Intrinsic, "fabs"}, {Op::Floor, Intrinsic, "floor"}, {Op::Ceil, Intrinsic, "ceil"},
    {Op::Sin, Intrinsic, "sin"}, {Op::Cos, Intrinsic, "cos"}, {Op::Exp2, Intrinsic, "exp2"},
    {Op::Log2, Intrinsic, "log2"}, {Op::Sqrt, Intrinsic, "sqrt"}, {Op::Fma, Intrinsic, "fma"},
    {Op::FMin, Intrinsic, "minnum"}, {Op::FMax, Intrinsic, "maxnum"}, {Op::BitReverse, Intrinsic, "bitreverse"},
    {Op::UMin, Intrinsic, "umin"}, {Op::UMax, Intrinsic, "umax"},
    {Op::SMin, Intrinsic, "smin"}, {Op::SMax, Intrinsic, "smax"},
});
// clang-format on

std::optional<Value> lowerDirect(Op op, const Values& operands) {
    const auto* const direct = std::ranges::find(directOps, op, &Direct::op);
    if (direct == directOps.end()) {
        return std::nullopt;
    }
    switch (direct->form) {
    case Binary: return binary(direct->name, operands.at(0), operands.at(1));
    case Compare: return compare(direct->name, operands.at(0), operands.at(1));
    default: return builtin(direct->name, operands);
    }
}

Value quantizeToHalf(const Value& a) {
    const Value isTiny = compare("olt", builtin("fabs", {a}), 0x1p-14);
    const Value zero = builtin("copysign", {a.like(0), a});
    return select(isTiny, zero, resize(resize(a, f16), a.type));
}

std::optional<Value> lowerFloat(Target& target, Op op, const Value& a, const Value& b, const Value& c) {
    switch (op) {
    case Op::FNegate: return -a;
    case Op::QuantizeToF16: return quantizeToHalf(a);
    case Op::FSign: {
        const Value raised = select(compare("ogt", a, 0), a.like(1), a);
        return select(compare("olt", raised, 0), a.like(-1), raised);
    }
    case Op::Fract: return target.fract(a);
    case Op::InverseSqrt: return a.like(1) / builtin("sqrt", {a});
    case Op::FRem: return a - b * builtin("trunc", {a / b});
    case Op::FMod: return a - b * builtin("floor", {a / b});
    case Op::Pow: return builtin("exp2", {b * builtin("log2", {a})});
    case Op::FClamp: return builtin("minnum", {builtin("maxnum", {a, b}), c});
    case Op::FMix: {
        const Value first = a * (a.like(1) - c);
        return first + b * c;
    }
    case Op::Ldexp: return target.writer.intrinsic(a.type, "ldexp", {a, resize(b, i32, true)}, {a.type, i32});
    case Op::IsNan: return compare("uno", a, a);
    case Op::IsInf: return compare("oeq", builtin("fabs", {a}), std::numeric_limits<double>::infinity());
    default: return std::nullopt;
    }
}

/// -1 if no bit is set.
Value highestBit(const Value& a) {
    return a.like(a.type.bits - 1) - builtin("ctlz", {a, a.writer->truth(false)});
}

Value lowMask(const Value& count, Type type) {
    const Value one = count.writer->constant(type, 1);
    if (count.bits) {
        return count.writer->constant(type, lowBits(*count.bits));
    }
    const Value isWhole = compare("uge", count, type.bits);
    return select(isWhole, one.like(-1), (one << count) - one);
}

Value signedField(const Value& base, const Value& offset, const Value& count) {
    const Value unused = base.like(base.type.bits) - resize(count, base.type);
    const Value field = shiftSigned(base << (unused - resize(offset, base.type)), unused);
    return select(compare("eq", count, 0), base.like(0), field);
}

Value signedModulo(const Value& a, const Value& b) {
    const Value remainder = binary("srem", a, b);
    const Value isLeft = compare("ne", remainder, 0);
    const Value signsDiffer = compare("slt", remainder ^ b, 0);
    const Value isOff = isLeft & signsDiffer;
    return select(isOff, remainder + b, remainder);
}

std::optional<Value> lowerInteger(Target& target, Op op, Type result, const Values& operands) {
    const Value& a = operands.at(0);
    const auto at = [&](std::size_t index) -> const Value& { return operands.at(index); };
    switch (op) {
    case Op::SNegate: return -a;
    case Op::Not:
    case Op::LogicalNot: return ~a;
    case Op::SAbs: return builtin("abs", {a, target.writer.truth(false)});
    case Op::SSign: return builtin("smin", {builtin("smax", {a, a.like(-1)}), a.like(1)});
    case Op::FindILsb: {
        const Value zeros = builtin("cttz", {a, target.writer.truth(true)});
        return resize(select(compare("eq", a, 0), a.like(-1), zeros), result, true);
    }
    case Op::FindUMsb: return resize(highestBit(a), result, true);
    case Op::FindSMsb: return resize(highestBit(a ^ shiftSigned(a, a.like(a.type.bits - 1))), result, true);
    case Op::UDiv: return binary("udiv", a, target.divisor(a, at(1), false));
    case Op::UMod: return binary("urem", a, target.divisor(a, at(1), false));
    case Op::SDiv: return binary("sdiv", a, target.divisor(a, at(1), true));
    case Op::SRem: return binary("srem", a, target.divisor(a, at(1), true));
    case Op::SMod: return signedModulo(a, target.divisor(a, at(1), true));
    case Op::UClamp: return builtin("umin", {builtin("umax", {a, at(1)}), at(2)});
    case Op::SClamp: return builtin("smin", {builtin("smax", {a, at(1)}), at(2)});
    case Op::ShiftLeft: return a << at(1);
    case Op::ShiftRight: return a >> at(1);
    case Op::ShiftRightSigned: return shiftSigned(a, at(1));
    case Op::BitCount: return resize(builtin("ctpop", {a}), result);
    case Op::BitFieldInsert: {
        const Value mask = lowMask(at(3), a.type) << at(2);
        const Value field = (at(1) << at(2)) & mask;
        return field | (a & ~mask);
    }
    case Op::BitFieldUExtract: {
        const Value mask = lowMask(at(2), a.type);
        return (a >> at(1)) & mask;
    }
    case Op::BitFieldSExtract: return signedField(a, at(1), at(2));
    default: return std::nullopt;
    }
}

/// The two results of one lane of `add_carry` and its kin.
std::pair<Value, Value> lowerHalves(Op op, const Value& a, const Value& b) {
    if (op == Op::IAddCarry) {
        const Value sum = a + b;
        return {sum, resize(compare("ult", sum, a), a.type)};
    }
    if (op == Op::ISubBorrow) {
        return {a - b, resize(compare("ult", a, b), a.type)};
    }
    const Type wide = Type::integer(2U * a.type.bits);
    const std::string_view extension = op == Op::SMulExtended ? "sext" : "zext";
    const Value left = convert(extension, a, wide);
    const Value product = binary("mul", left, convert(extension, b, wide));
    const Value count{a.writer, wide, std::to_string(a.type.bits)};
    return {convert("trunc", product, a.type), convert("trunc", binary("lshr", product, count), a.type)};
}

Values lowerPair(Op op, const Values& a, const Values& b) {
    Values both(2 * a.size());
    for (std::size_t lane = 0; lane < a.size(); ++lane) {
        std::tie(both[lane], both[a.size() + lane]) = lowerHalves(op, a[lane], b.at(lane));
    }
    return both;
}

Value sumOfProducts(const Values& a, const Values& b) {
    Value sum = a.at(0) * b.at(0);
    for (std::size_t lane = 1; lane < a.size(); ++lane) {
        sum = sum + a[lane] * b.at(lane);
    }
    return sum;
}

Value integerDot(Context& context, ir::ValueId value, bool isLeftSigned, bool isRightSigned) {
    const Type result = context.scalarType(context.module[value].type);
    const auto widened = [&](std::size_t index, bool isSigned) {
        const Values& given = context.operand(value, index);
        Values lanes = given.size() == 1 ? lanesOf(bitcast(given[0], i8.times(4))) : given;
        for (Value& lane : lanes) {
            lane = resize(lane, result, isSigned);
        }
        return lanes;
    };
    const Values left = widened(0, isLeftSigned);
    Value sum = sumOfProducts(left, widened(1, isRightSigned));
    if (context.module.operands(value).size() < 3) {
        return sum;
    }
    return builtin(isLeftSigned ? "sadd.sat" : "uadd.sat", {sum, context.operand(value, 2).at(0)});
}

Value fold(std::string_view opcode, const Values& lanes) {
    Value folded = lanes.at(0);
    for (const Value& lane : std::span(lanes).subspan(1)) {
        folded = binary(opcode, folded, lane);
    }
    return folded;
}

} // namespace

std::optional<Value> lowerLane(Target& target, Op op, Type result, const Values& operands) {
    if (auto direct = lowerDirect(op, operands)) {
        return direct;
    }
    if (operands.at(0).type.isFloat()) {
        return lowerFloat(target, op, operands[0], operands[std::min<std::size_t>(1, operands.size() - 1)],
                          operands.back());
    }
    return lowerInteger(target, op, result, operands);
}

std::optional<Values> lowerArithmetic(Context& context, ir::ValueId value) {
    const ir::Module& module = context.module;
    const Op op = module[value].op;
    const auto operand = [&](std::size_t index) -> const Values& { return context.operand(value, index); };
    switch (op) {
    case Op::Dot: return Values{sumOfProducts(operand(0), operand(1))};
    case Op::Any: return Values{fold("or", operand(0))};
    case Op::All: return Values{fold("and", operand(0))};
    case Op::IAddCarry:
    case Op::ISubBorrow:
    case Op::UMulExtended:
    case Op::SMulExtended: return lowerPair(op, operand(0), operand(1));
    case Op::SDot:
    case Op::SDotAccSat: return Values{integerDot(context, value, true, true)};
    case Op::UDot:
    case Op::UDotAccSat: return Values{integerDot(context, value, false, false)};
    case Op::SUDot:
    case Op::SUDotAccSat: return Values{integerDot(context, value, true, false)};
    default: break;
    }
    if (ir::isCarried(op) || module.operands(value).empty()) {
        return std::nullopt;
    }
    const Type result = context.scalarType(module[value].type);
    Values lanes;
    for (std::size_t lane = 0; lane < module.types.lanes(module[value].type); ++lane) {
        Values operands;
        for (std::size_t index = 0; index < module.operands(value).size(); ++index) {
            operands.push_back(operand(index).at(operand(index).size() == 1 ? 0 : lane));
        }
        std::optional<Value> lowered = lowerLane(context.target, op, result, operands);
        if (!lowered) {
            return std::nullopt;
        }
        lanes.push_back(std::move(*lowered));
    }
    return lanes;
}

} // namespace phiscope::llvm
