#include "core/passes/simplify.h"

#include "core/eval/constant.h"
#include "core/passes/known_result.h"

#include <algorithm>

namespace phiscope::passes {

using ir::Op;
using ir::TypeKind;
using ir::ValueId;
using trace::FoldReason;

Simplifier::Simplifier(ir::Builder& builder)
    : builder_(builder), module_(builder.module()), hasFloatControls_(hasFloatControls(module_)) {}

Simpler Simplifier::simplify(ValueId value) {
    const ir::Instruction instruction = module_[value];
    // A decoration such as a rounding mode is part of the meaning, and would be lost with the instruction.
    if (!ir::info(instruction.op).effects.isPure() || instruction.flags.decorated) {
        return {};
    }
    builder_.inheritFrom(value);
    builder_.moveBefore(value);
    const auto operands = module_.operands(value);
    Simpler simpler{evaluate(value), FoldReason::Constant};
    if (simpler.value) {
        return simpler;
    }
    switch (instruction.op) {
    case Op::Copy: simpler = {operands[0], FoldReason::Copy}; break;
    case Op::Select:
        if (isEveryLane(operands[0], 1) || isEveryLane(operands[0], 0) || operands[1] == operands[2]) {
            simpler = {operands[isEveryLane(operands[0], 0) ? 2 : 1], FoldReason::ConstantCondition};
        }
        break;
    case Op::Extract: simpler = {part(value), FoldReason::PartOfComposite}; break;
    case Op::Construct:
    case Op::Shuffle: simpler = {reassembled(value), FoldReason::Copy}; break;
    default: simpler = {identity(value), FoldReason::Algebra};
    }
    const bool keepsMeaning = simpler.value && module_[simpler.value].type == instruction.type &&
                              (!instruction.flags.nonUniform || module_[simpler.value].flags.nonUniform ||
                               module_[simpler.value].op == Op::Constant);
    return keepsMeaning ? simpler : Simpler();
}

ValueId Simplifier::evaluate(ValueId value) {
    const ir::Type& type = module_.typeOf(value);
    if (module_[value].op == Op::Construct && type.isAggregate()) {
        return type.phiRule == ir::PhiRule::Allowed ? constantAggregate(value) : ValueId();
    }
    const auto operands = module_.operands(value);
    const auto isConstant = [&](ValueId operand) { return module_[operand].op == Op::Constant; };
    return std::ranges::all_of(operands, isConstant) ? constantResult(builder_, value, operands.toVector()) : ValueId();
}

ValueId Simplifier::constantAggregate(ValueId construct) {
    const std::vector<ValueId> parts = module_.operands(construct).toVector();
    const bool isConstant =
        module_.typeOf(construct).count != 0 && std::ranges::all_of(parts, [&](ValueId each) {
            const ir::Instruction made = module_[each];
            return made.op == Op::Constant || (made.op == Op::Construct && made.flags.global && !made.name);
        });
    return isConstant ? builder_.addGlobal(Op::Construct, module_[construct].type, parts) : ValueId();
}

/// The scalar that a lane of a vector is known to be, looking through at most a few instructions.
ValueId Simplifier::lane(ValueId vector, std::uint32_t index) {
    constexpr int furthest = 16;
    const ValueId start = vector;
    for (int looked = 0; looked < furthest && module_.typeOf(vector).kind == TypeKind::Vector; ++looked) {
        const Op op = module_[vector].op;
        const auto operands = module_.operands(vector);
        if (op == Op::Constant) {
            return builder_.constant(module_.typeOf(vector).element, {module_.constantBits(vector, index)});
        }
        if (op == Op::Insert) {
            vector = operands[module_.literals(vector)[0] == index ? 0 : 1];
            continue;
        }
        // How many lanes an opaque operand gives is not known.
        const auto isOpaque = [&](ValueId part) { return module_.typeOf(part).kind == TypeKind::Opaque; };
        if ((op != Op::Construct && op != Op::Shuffle) || std::ranges::any_of(operands, isOpaque) ||
            (op == Op::Shuffle && module_.literals(vector)[index] == UINT32_MAX)) {
            break;
        }
        index = op == Op::Shuffle ? module_.literals(vector)[index] : index;
        std::uint32_t at = 0;
        for (; index >= module_.types.lanes(module_[operands[at]].type); ++at) {
            index -= module_.types.lanes(module_[operands[at]].type);
        }
        vector = operands[at];
    }
    if (module_.typeOf(vector).kind != TypeKind::Vector) {
        return vector;
    }
    return vector == start ? ValueId() : builder_.infer(Op::Extract, {vector}, {index});
}

ValueId Simplifier::part(ValueId extract) {
    const ValueId start = module_.operands(extract)[0];
    const std::vector<spirv::Word> literals = module_.literals(extract).toVector();
    if (module_.typeOf(start).kind == TypeKind::Vector) {
        return module_.typeOf(start).phiRule == ir::PhiRule::Allowed &&
                       module_.types.scalarKind(module_[start].type) != TypeKind::Opaque
                   ? lane(start, literals[0])
                   : ValueId();
    }
    ValueId whole = start;
    std::span<const spirv::Word> path = literals;
    for (; !path.empty() && module_[whole].op == Op::Construct && module_.typeOf(whole).isAggregate() &&
           path[0] < module_.operands(whole).size();
         path = path.subspan(1)) {
        whole = module_.operands(whole)[path[0]];
    }
    if (module_[whole].op == Op::Null || module_[whole].op == Op::Undef) {
        return module_[whole].op == Op::Null ? builder_.zero(module_[extract].type)
                                             : builder_.undef(module_[extract].type);
    }
    if (whole == start) {
        return {};
    }
    return path.empty() ? whole : builder_.add(Op::Extract, module_[extract].type, {whole}, path);
}

/// The value that a construct or a shuffle puts together again, part for part.
ValueId Simplifier::reassembled(ValueId construct) const {
    const auto operands = module_.operands(construct);
    const bool isShuffle = module_[construct].op == Op::Shuffle;
    // A cooperative matrix is constructed from one element, which fills it.
    if (operands.empty() || module_.typeOf(construct).kind == TypeKind::Opaque ||
        (!isShuffle && module_[operands[0]].op != Op::Extract)) {
        return {};
    }
    const ValueId whole = isShuffle ? operands[0] : module_.operands(operands[0])[0];
    for (std::uint32_t index = 0; index < (isShuffle ? module_.literals(construct).size() : operands.size()); ++index) {
        const bool isInPlace = isShuffle ? module_.literals(construct)[index] == index
                                         : module_[operands[index]].op == Op::Extract &&
                                               module_.operands(operands[index])[0] == whole &&
                                               module_.literals(operands[index]).size() == 1 &&
                                               module_.literals(operands[index])[0] == index;
        if (!isInPlace) {
            return {};
        }
    }
    return whole;
}

bool Simplifier::isEveryLane(ValueId value, std::uint64_t bits) const {
    const auto numbers = eval::constantOf(module_, value);
    return numbers &&
           std::ranges::all_of(std::span(numbers->bits).first(numbers->shape.lanes), [&](std::uint64_t each) {
               return each == (bits & eval::lowBits(numbers->shape.width));
           });
}

ValueId Simplifier::floatIdentity(ValueId value) const {
    const ir::Instruction instruction = module_[value];
    const auto operands = module_.operands(value);
    if (hasFloatControls_ || instruction.flags.exact || module_.types.scalarKind(instruction.type) != TypeKind::Float) {
        return {};
    }
    const auto is = [&](std::uint32_t index, double number) {
        return isEveryLane(operands[index], eval::encodeFloat(number, module_.types[instruction.type].width));
    };
    switch (instruction.op) {
    case Op::FMul: return is(1, 1) ? operands[0] : is(0, 1) ? operands[1] : ValueId();
    case Op::Scale:
    case Op::FDiv: return is(1, 1) ? operands[0] : ValueId();
    // Adding +0 is no identity, since it turns -0 into +0.
    case Op::FAdd: return is(1, -0.0) ? operands[0] : is(0, -0.0) ? operands[1] : ValueId();
    case Op::FSub: return is(1, 0.0) ? operands[0] : ValueId();
    default: return {};
    }
}

ValueId Simplifier::identity(ValueId value) {
    const Op op = module_[value].op;
    const auto operands = module_.operands(value);
    // The operand that is left when the other one is a given constant.
    const auto besides = [&](std::uint64_t bits) {
        return isEveryLane(operands[1], bits) ? operands[0] : isEveryLane(operands[0], bits) ? operands[1] : ValueId();
    };
    const auto absorbing = [&](std::uint64_t bits) {
        return besides(bits) ? builder_.constant(module_[value].type, {bits}) : ValueId();
    };
    const auto either = [](ValueId first, ValueId second) { return first ? first : second; };
    const bool areSame = operands.size() == 2 && operands[0] == operands[1];
    switch (op) {
    case Op::IAdd: return besides(0);
    case Op::IMul: return either(besides(1), absorbing(0));
    case Op::BitwiseAnd:
    case Op::LogicalAnd: return areSame ? operands[0] : either(besides(UINT64_MAX), absorbing(0));
    case Op::BitwiseOr:
    case Op::LogicalOr: return areSame ? operands[0] : either(besides(0), absorbing(UINT64_MAX));
    case Op::BitwiseXor: return areSame ? builder_.zero(module_[value].type) : besides(0);
    case Op::ISub:
        return areSame ? builder_.zero(module_[value].type) : isEveryLane(operands[1], 0) ? operands[0] : ValueId();
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::ShiftRightSigned: return isEveryLane(operands[1], 0) ? operands[0] : ValueId();
    case Op::UDiv:
    case Op::SDiv: return isEveryLane(operands[1], 1) ? operands[0] : ValueId();
    case Op::Not:
    case Op::LogicalNot:
    case Op::SNegate:
    case Op::FNegate:
    case Op::Bitcast: return module_[operands[0]].op == op ? module_.operands(operands[0])[0] : ValueId();
    default: return floatIdentity(value);
    }
}

} // namespace phiscope::passes
