#include "core/passes/local_variables.h"

#include "core/passes/each_function.h"

#include <utility>

namespace phiscope::passes {

using ir::Op;
using ir::ValueId;
using trace::KeepReason;

std::vector<LocalVariable> LocalVariables::find(const ir::Cfg& cfg) {
    places_.clear();
    // A phi can take a pointer that is made further down.
    std::vector<ValueId> pointerPhis;
    for (const ir::NodeId block : cfg.blocks()) {
        for (const ValueId value : module_.instructions(block)) {
            const Op op = module_[value].op;
            if (op == Op::Variable) {
                addVariable(value);
            } else if (op != Op::Phi) {
                noteOperands(value);
            } else if (module_.typeOf(value).kind == ir::TypeKind::Pointer) {
                pointerPhis.push_back(value);
            }
        }
    }
    for (const ValueId phi : pointerPhis) {
        noteOperands(phi);
    }
    return std::exchange(variables_, {});
}

void LocalVariables::addVariable(ValueId variable) {
    const auto index = static_cast<std::uint32_t>(variables_.size());
    const ir::TypeId type = module_.typeOf(variable).element;
    variables_.push_back({variable});
    notePlace(variable, {index, type});
    if (module_.types[type].phiRule != ir::PhiRule::Allowed) {
        keep(index, KeepReason::TypeCannotBePhi, variable);
    }
}

void LocalVariables::notePlace(ValueId pointer, const Place& place) {
    placeOfValue_[pointer.index] = static_cast<std::uint32_t>(places_.size());
    places_.push_back(place);
}

void LocalVariables::keep(std::uint32_t variable, KeepReason reason, ValueId culprit) {
    if (!variables_[variable].mustStay) {
        variables_[variable].mustStay = reason;
        variables_[variable].culprit = culprit;
    }
}

void LocalVariables::noteOperands(ValueId user) {
    const Op op = module_[user].op;
    const auto operands = module_.operands(user);
    for (std::uint32_t index = 0; index < operands.size(); ++index) {
        const std::uint32_t known =
            operands[index].index < placeOfValue_.size() ? placeOfValue_[operands[index].index] : nowhere;
        if (known == nowhere) {
            continue;
        }
        const Place place = places_[known];
        if (index == 0 && (op == Op::Load || op == Op::Store)) {
            noteAccess(user, place);
        } else if (index == 0 && (op == Op::Access || op == Op::Copy)) {
            noteChain(user, place);
        } else {
            keep(place.variable, op == Op::Call ? KeepReason::PassedToCall : KeepReason::Escapes, user);
        }
    }
}

void LocalVariables::noteChain(ValueId chain, Place place) {
    const auto operands = module_.operands(chain);
    for (std::uint32_t at = 1; at < operands.size(); ++at) {
        const ValueId index = operands[at];
        const ir::Type& whole = module_.types[place.type];
        const bool isConstant = module_[index].op == Op::Constant;
        if (whole.kind != ir::TypeKind::Vector && !whole.splits) {
            const KeepReason reason = whole.isAggregate() ? KeepReason::TooManyLeaves : KeepReason::Escapes;
            return keep(place.variable, isConstant ? reason : KeepReason::DynamicIndex, chain);
        }
        if (isConstant ? module_.constantBits(index) >= whole.count : whole.splits) {
            return keep(place.variable, KeepReason::DynamicIndex, chain);
        }
        const auto part = static_cast<std::uint32_t>(isConstant ? module_.constantBits(index) : 0);
        if (whole.splits) {
            place.firstLeaf += module_.types.firstLeafOfPart(place.type, part);
        } else {
            place.lane = index;
        }
        place.type = whole.part(part);
    }
    if (module_.typeOf(chain).element != place.type) {
        return keep(place.variable, KeepReason::Escapes, chain);
    }
    variables_[place.variable].pointers.push_back(chain);
    notePlace(chain, place);
}

void LocalVariables::noteAccess(ValueId access, const Place& place) {
    // The translator takes every other access to local memory apart into its leaves.
    if (isVolatile(module_, access) || module_.types[place.type].splits) {
        return keep(place.variable, KeepReason::Volatile, access);
    }
    variables_[place.variable].accesses.push_back({access, place.firstLeaf, place.lane});
}

} // namespace phiscope::passes
