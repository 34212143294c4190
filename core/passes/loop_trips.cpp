#include "core/passes/loop_trips.h"

#include "core/eval/constant.h"
#include "core/passes/known_result.h"

#include <set>

namespace phiscope::passes {
namespace {

using ir::NodeId;
using ir::ValueId;

/// How many values a condition may depend on. It bounds the recursion too.
constexpr std::size_t mostConditionValues = 64;

// A header's predecessors are in program order.
constexpr std::uint32_t fromEntry = 0;
constexpr std::uint32_t fromBackEdge = 1;

} // namespace

LoopRange rangeOf(const ir::Module& module, const ir::Cfg& cfg, NodeId loop) {
    return {cfg.numberOf(module[loop].firstIn(ir::Arm::Body)), cfg.numberOf(module[loop].lastIn(ir::Arm::Continue))};
}

bool goesRound(const ir::Module& module, const ir::Cfg& cfg, NodeId node) {
    return module[node].kind == ir::NodeKind::Loop &&
           cfg.graph().predecessors(cfg.numberOf(module[node].firstIn(ir::Arm::Body))).size() == 2;
}

TripCondition::TripCondition(const ir::Module& module, NodeId loop, ValueId condition)
    : module_(module), header_(module[loop].firstIn(ir::Arm::Body)), condition_(condition) {
    std::set<ValueId> seen;
    for (std::vector<ValueId> pending = {condition}; !pending.empty() && seen.size() < mostConditionValues;) {
        const ValueId value = pending.back();
        pending.pop_back();
        if (!module[value].block || !seen.insert(value).second) {
            continue;
        }
        if (isCounter(value)) {
            counters_.push_back(value);
            pending.push_back(module.operands(value)[fromBackEdge]);
        } else if (canBeKnown(module, value) && module.operands(value).size() < mostConditionValues) {
            pending.insert(pending.end(), module.operands(value).begin(), module.operands(value).end());
        }
    }
}

bool TripCondition::isCounter(ValueId value) const {
    return module_[value].op == ir::Op::Phi && module_[value].block == header_;
}

std::optional<bool> TripCondition::truth() {
    const Known known = valueOf(condition_);
    return known ? std::optional(known->asUnsigned() != 0) : std::nullopt;
}

void TripCondition::goRound() {
    std::map<ValueId, Known> next;
    for (const ValueId counter : counters_) {
        next[counter] = valueOf(module_.operands(counter)[fromBackEdge]);
    }
    values_ = std::move(next);
    isFirstTrip_ = false;
}

TripCondition::Known TripCondition::valueOf(ValueId value) {
    if (!module_[value].block) {
        return eval::constantOf(module_, value);
    }
    if (const auto known = values_.find(value); known != values_.end()) {
        return known->second;
    }
    if (values_.size() >= mostConditionValues) {
        return std::nullopt;
    }
    Known& known = values_[value];
    known = compute(value);
    return known;
}

TripCondition::Known TripCondition::compute(ValueId value) {
    if (isFirstTrip_ && isCounter(value)) {
        return valueOf(module_.operands(value)[fromEntry]);
    }
    if (!canBeKnown(module_, value) || !eval::shapeOf(module_.types, module_[value].type)) {
        return std::nullopt;
    }
    std::vector<eval::Numbers> operands;
    for (const ValueId operand : module_.operands(value)) {
        const Known known = valueOf(operand);
        if (!known) {
            return std::nullopt;
        }
        operands.push_back(*known);
    }
    const auto result = knownResult(module_, value, operands);
    return result ? Known(result->value) : std::nullopt;
}

} // namespace phiscope::passes
