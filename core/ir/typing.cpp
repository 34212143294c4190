#include "core/ir/typing.h"

#include "core/ir/subgroup.h"

#include <algorithm>

namespace phiscope::ir {
namespace {

/// One instruction, and the questions that the rules ask of it.
class Check {
public:
    Check(const Module& module, TypeId result, std::span<const ValueId> operands, std::span<const spirv::Word> literals)
        : module_(module), types_(module.types), result_(result), operands_(operands), literals_(literals) {}

    std::string_view fault(Op op) const {
        const auto need = [](bool holds, std::string_view otherwise) { return holds ? std::string_view() : otherwise; };
        switch (info(op).typing) {
        case Typing::Given: return {};
        case Typing::Same: return need(allAre(result_), "the operands must have the result's type");
        case Typing::FloatMath:
            return need(is(result_, TypeKind::Float) && allAre(result_), "it takes floats of the result's type");
        case Typing::IntMath: return need(allAreIntsLike(result_), "it takes integers of the result's width and lanes");
        case Typing::Shift:
            return need(areIntsAlike(result_, at(0)) && is(at(1), TypeKind::Int) && sameLanes(result_, at(1)),
                        "it takes an integer like the result, and a count for each lane");
        case Typing::BitField:
            return need(isBitField(), "it takes integers of the result's type, then a scalar offset and count");
        case Typing::Pair:
            return need(types_[result_].members.size() == 2 && is(at(0), TypeKind::Int) && allAre(at(0)) &&
                            std::ranges::count(types_[result_].members, at(0)) == 2,
                        "it takes two integers of one type, and gives a struct of two more");
        case Typing::Scale:
            return need(is(result_, TypeKind::Float) && at(0) == result_ && at(1) == types_[result_].element,
                        "it takes a float vector and a scalar of its lane type");
        case Typing::Dot:
            return need(allAre(at(0)) && types_[at(0)].kind == TypeKind::Vector && types_[at(0)].element == result_ &&
                            is(result_, TypeKind::Float),
                        "it takes two float vectors of one type, and gives their lane type");
        case Typing::FloatCompare:
            return need(givesBools() && is(at(0), TypeKind::Float) && allAre(at(0)),
                        "it takes floats of one type, and gives a bool for each lane");
        case Typing::IntCompare:
            return need(givesBools() && allAreIntsLike(at(0)),
                        "it takes integers of one width, and gives a bool for each lane");
        case Typing::Logic:
            return need(is(result_, TypeKind::Bool) && allAre(result_), "it takes bools with the result's lanes");
        case Typing::Reduce:
            return need(types_[result_].kind == TypeKind::Bool && types_[at(0)].kind == TypeKind::Vector &&
                            is(at(0), TypeKind::Bool),
                        "it takes a vector of bools, and gives one");
        case Typing::Select:
            return need(is(at(0), TypeKind::Bool) && (types_.lanes(at(0)) == 1 || sameLanes(at(0), result_)) &&
                            at(1) == result_ && at(2) == result_,
                        "it takes a bool, or one for each lane, and two values of the result's type");
        case Typing::Lanewise:
            return need(isNumber(result_) &&
                            all([&](TypeId each) { return isNumber(each) && sameLanes(each, result_); }),
                        "it takes numbers with the result's lanes");
        case Typing::Bitcast:
            return need(isPointer(result_) || isPointer(at(0)) || (bits(result_) != 0 && bits(result_) == bits(at(0))),
                        "the operand and the result must be numbers of the same size");
        case Typing::Construct: return need(partsFit(), "the operands must be the result's parts, in order");
        case Typing::Extract:
            return need(!literals_.empty() && typeAtPath(types_, at(0), literals_) == result_,
                        "the indices must lead to a part of the result's type");
        case Typing::Insert:
            return need(!literals_.empty() && at(1) == result_ && typeAtPath(types_, result_, literals_) == at(0),
                        "the indices must lead to a part of the first operand's type");
        case Typing::Shuffle:
            return need(lanesFit(), "it takes two vectors of the result's lane type, and a lane of them for each lane");
        case Typing::Load: return need(pointsAt(at(0), result_), "it takes a pointer to the result's type");
        case Typing::Store: return need(pointsAt(at(0), at(1)), "it takes a pointer to the type of the value");
        case Typing::Access: return need(isPointer(result_) && isPointer(at(0)), "it takes a pointer and gives one");
        case Typing::Vote:
            return need(types_[result_].kind == TypeKind::Bool && literals_.empty() &&
                            (op == Op::SubgroupAllEqual || allAre(result_)),
                        "it takes a bool, or any one value to compare, and gives a bool");
        case Typing::Ballot: return need(isBallotOp(op), "a ballot is four 32-bit integers, and a vote is a bool");
        case Typing::Exchange:
            return need(at(0) == result_ && operands_.size() <= 3 && literals_.empty() && areScalarIntsFrom(1),
                        "it takes a value of the result's type, and scalar integers that pick an invocation");
        case Typing::Combine:
            return need(isCombination(op), "it takes a group operation, a value of the result's type and of the "
                                           "op's kind, and for clusters their size");
        }
        return {};
    }

    /// Cooperative matrices and the like pass through ordinary arithmetic under rules of their own.
    /// The rules for memory and for the parts of what is not opaque always hold, since the passes rely on them.
    bool isExempt(Typing rule) const {
        const auto isOpaque = [&](TypeId type) { return is(type, TypeKind::Opaque); };
        switch (rule) {
        case Typing::Load:
        case Typing::Store:
        case Typing::Access:
        case Typing::Ballot:
        case Typing::Combine: return false;
        case Typing::Extract: return entersOpaque(at(0));
        case Typing::Insert: return at(1) == result_ && entersOpaque(result_);
        case Typing::Construct:
            if (types_[result_].kind != TypeKind::Vector) {
                return isOpaque(result_);
            }
            [[fallthrough]];
        default: return isOpaque(result_) || !all([&](TypeId type) { return !isOpaque(type); });
        }
    }

private:
    TypeId at(std::size_t index) const { return module_[operands_[index]].type; }
    template <typename Test>
    bool all(Test test) const {
        return std::ranges::all_of(operands_, [&](ValueId operand) { return test(module_[operand].type); });
    }
    bool allAre(TypeId type) const {
        return all([&](TypeId each) { return each == type; });
    }
    bool is(TypeId type, TypeKind scalar) const { return types_.scalarKind(type) == scalar; }
    bool isNumber(TypeId type) const { return is(type, TypeKind::Int) || is(type, TypeKind::Float); }
    bool isPointer(TypeId type) const { return types_[type].kind == TypeKind::Pointer; }
    bool sameLanes(TypeId a, TypeId b) const { return types_.lanes(a) == types_.lanes(b); }
    std::uint32_t bits(TypeId type) const { return isNumber(type) ? types_[type].width * types_.lanes(type) : 0; }
    bool givesBools() const { return is(result_, TypeKind::Bool) && sameLanes(result_, at(0)); }
    bool areIntsAlike(TypeId a, TypeId b) const {
        return is(a, TypeKind::Int) && (a == b || (is(b, TypeKind::Int) && sameLanes(a, b) && bits(a) == bits(b)));
    }
    bool allAreIntsLike(TypeId type) const {
        return all([&](TypeId each) { return areIntsAlike(type, each); });
    }
    bool pointsAt(TypeId pointer, TypeId pointee) const {
        return isPointer(pointer) && (!types_[pointer].element || types_[pointer].element == pointee);
    }

    /// Whether the indices run into a type that the IR does not look into.
    bool entersOpaque(TypeId type) const {
        for (std::size_t length = 0; length < literals_.size() && type; ++length) {
            if (types_[type].kind == TypeKind::Opaque) {
                return true;
            }
            type = typeAtPath(types_, type, literals_.subspan(length, 1));
        }
        return false;
    }

    bool isBitField() const {
        for (std::size_t index = 0; index < operands_.size(); ++index) {
            const bool isCount = index + 2 >= operands_.size();
            if (isCount ? types_[at(index)].kind != TypeKind::Int : !areIntsAlike(result_, at(index))) {
                return false;
            }
        }
        return true;
    }

    bool areScalarIntsFrom(std::size_t first) const {
        return std::ranges::all_of(operands_.subspan(first),
                                   [&](ValueId operand) { return module_.typeOf(operand).kind == TypeKind::Int; });
    }
    bool hasGroupOperationUpTo(spv::GroupOperation last) const {
        return literals_.size() == 1 && literals_[0] <= static_cast<spirv::Word>(last);
    }

    bool isBallotOp(Op op) const {
        const auto isBallot = [&](TypeId type) {
            return is(type, TypeKind::Int) && types_.lanes(type) == 4 && types_[type].width == 32;
        };
        if (op == Op::SubgroupBallotBitCount ? !hasGroupOperationUpTo(spv::GroupOperation::ExclusiveScan)
                                             : !literals_.empty()) {
            return false;
        }
        if (op == Op::SubgroupBallot) {
            return isBallot(result_) && types_[at(0)].kind == TypeKind::Bool;
        }
        const bool givesBit = op == Op::SubgroupInverseBallot || op == Op::SubgroupBallotBitExtract;
        return isBallot(at(0)) && areScalarIntsFrom(1) &&
               types_[result_].kind == (givesBit ? TypeKind::Bool : TypeKind::Int);
    }

    bool isCombination(Op op) const {
        if (!hasGroupOperationUpTo(spv::GroupOperation::ClusteredReduce) || at(0) != result_) {
            return false;
        }
        const bool isClustered = literals_[0] == static_cast<spirv::Word>(spv::GroupOperation::ClusteredReduce);
        if (operands_.size() != (isClustered ? 2U : 1U) || !areScalarIntsFrom(1)) {
            return false;
        }
        switch (info(combinerOf(op).value_or(op)).typing) {
        case Typing::FloatMath: return is(result_, TypeKind::Float);
        case Typing::IntMath: return is(result_, TypeKind::Int);
        default: return is(result_, TypeKind::Bool);
        }
    }

    bool partsFit() const {
        const Type& whole = types_[result_];
        if (whole.kind == TypeKind::Vector) {
            std::uint32_t lanes = 0;
            return all([&](TypeId part) {
                       lanes += types_.lanes(part);
                       return types_.scalarOf(part) == whole.element;
                   }) &&
                   lanes == whole.count;
        }
        const bool sizedBySpec = whole.kind == TypeKind::Array && whole.count == 0;
        std::uint32_t index = 0;
        return whole.isAggregate() && (sizedBySpec || operands_.size() == whole.count) &&
               all([&](TypeId part) { return part == whole.part(index++); });
    }

    bool lanesFit() const {
        const Type& whole = types_[result_];
        const std::uint32_t offered = types_.lanes(at(0)) + types_.lanes(at(1));
        return whole.kind == TypeKind::Vector && literals_.size() == whole.count && all([&](TypeId from) {
                   return types_[from].kind == TypeKind::Vector && types_[from].element == whole.element;
               }) &&
               std::ranges::all_of(literals_, [&](spirv::Word lane) { return lane < offered || lane == UINT32_MAX; });
    }

    const Module& module_;
    const Types& types_;
    TypeId result_;
    std::span<const ValueId> operands_;
    std::span<const spirv::Word> literals_;
};

bool arityFits(Op op, std::span<const ValueId> operands) {
    const Arity arity = info(op).arity;
    return (arity.orMore ? operands.size() >= arity.operands : operands.size() == arity.operands) &&
           std::ranges::all_of(operands, [](ValueId operand) { return static_cast<bool>(operand); });
}

} // namespace

TypeId typeAtPath(const Types& types, TypeId type, std::span<const spirv::Word> path) {
    for (const spirv::Word index : path) {
        const Type& whole = types[type];
        const bool anyIndex =
            whole.kind == TypeKind::RuntimeArray || (whole.kind == TypeKind::Array && whole.count == 0);
        if (!anyIndex && index >= whole.count) {
            return {};
        }
        type = whole.part(index);
    }
    return type;
}

std::string_view typingFault(const Module& module, Op op, TypeId type, std::span<const ValueId> operands,
                             std::span<const spirv::Word> literals) {
    if (!type || !arityFits(op, operands)) {
        return "it has the wrong number of operands, or no result type";
    }
    const Check check(module, type, operands, literals);
    const std::string_view fault = check.fault(op);
    return fault.empty() || check.isExempt(info(op).typing) ? std::string_view() : fault;
}

TypeId inferType(Module& module, Op op, std::span<const ValueId> operands, std::span<const spirv::Word> literals) {
    if (operands.empty() || !arityFits(op, operands)) {
        return {};
    }
    Types& types = module.types;
    const TypeId first = module[operands[0]].type;
    switch (info(op).typing) {
    case Typing::Same:
    case Typing::FloatMath:
    case Typing::IntMath:
    case Typing::Shift:
    case Typing::BitField:
    case Typing::Scale:
    case Typing::Exchange:
    case Typing::Combine:
    case Typing::Logic: return first;
    case Typing::Vote: return types.boolean();
    case Typing::Pair: return types.pair(first);
    case Typing::Dot:
    case Typing::Reduce: return types.scalarOf(first);
    case Typing::FloatCompare:
    case Typing::IntCompare: return types.vector(types.boolean(), types.lanes(first));
    case Typing::Select:
    case Typing::Insert: return module[operands[1]].type;
    case Typing::Extract: return typeAtPath(types, first, literals);
    case Typing::Shuffle: return types.vector(types.scalarOf(first), static_cast<std::uint32_t>(literals.size()));
    case Typing::Load: return types[first].element;
    case Typing::Store: return types.voidType();
    default:
        if (op == Op::ExtractLane) {
            return types.scalarOf(first);
        }
        return op == Op::Ldexp || op == Op::BitCount || op == Op::InsertLane ? first : TypeId();
    }
}

} // namespace phiscope::ir
