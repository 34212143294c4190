#include "core/passes/each_function.h"

#include <ranges>

namespace phiscope::passes {
namespace {

using ir::NodeId;
using ir::NodeKind;
using ir::ValueId;

/// Marks what has an effect and all that it depends on, then removes the rest. Unlike counting uses, that also finds
/// the phis that only feed each other.
class DeadCode {
public:
    DeadCode(ir::Builder& builder, trace::Recorder& recorder)
        : builder_(builder), module_(builder.module()), recorder_(recorder), valueIsLive_(module_.valueCount()),
          nodeIsLive_(module_.nodeCount()) {}

    void run(NodeId function) {
        std::vector<NodeId> nodes;
        for (NodeId node = function; node; node = module_.nextInOrder(node, function)) {
            nodes.push_back(node);
            // A loop may never end, which is an effect.
            if (module_[node].kind == NodeKind::Loop) {
                keep(node);
            }
            for (const ValueId value : module_.instructions(node)) {
                if (hasEffect(value)) {
                    keep(value);
                }
            }
        }
        propagate();
        // Backwards, so that a use goes before its definition.
        for (const NodeId node : nodes | std::views::reverse) {
            sweep(node);
        }
    }

private:
    bool hasEffect(ValueId value) const {
        const ir::Effects effects = ir::effectsOf(module_, value);
        return effects.writes || effects.jumps;
    }

    void keep(ValueId value) {
        if (value && !valueIsLive_[value.index]) {
            valueIsLive_[value.index] = true;
            pending_.push_back(value);
        }
    }

    void keep(NodeId node) {
        for (; node && !nodeIsLive_[node.index]; node = module_[node].parent) {
            nodeIsLive_[node.index] = true;
            keep(module_.condition(node));
        }
    }

    void propagate() {
        while (!pending_.empty()) {
            const ValueId value = pending_.back();
            pending_.pop_back();
            keep(module_[value].block);
            const auto operands = module_.operands(value);
            for (std::uint32_t index = 0; index < operands.size(); ++index) {
                keep(operands[index]);
                if (module_[value].op == ir::Op::Phi) {
                    keep(module_.phiPredecessor(value, index));
                }
            }
        }
    }

    void sweep(NodeId node) {
        for (ValueId value = module_[node].lastValue; value;) {
            const ir::Instruction instruction = module_[value];
            if (!valueIsLive_[value.index]) {
                builder_.remove(value);
                recorder_.record({.kind = trace::StepKind::RemoveDead,
                                  .isDecision = instruction.op == ir::Op::Phi,
                                  .instruction = instruction.origin,
                                  .node = node,
                                  .value = value});
            }
            value = instruction.previous;
        }
        if (module_[node].kind == NodeKind::If && !nodeIsLive_[node.index]) {
            builder_.remove(node);
            recorder_.record({.kind = trace::StepKind::RemoveDead,
                              .isDecision = true,
                              .construct = module_[node].from.construct,
                              .node = node});
        }
    }

    ir::Builder& builder_;
    const ir::Module& module_;
    trace::Recorder& recorder_;
    std::vector<bool> valueIsLive_;
    std::vector<bool> nodeIsLive_;
    std::vector<ValueId> pending_;
};

} // namespace

void removeDeadCode(ir::Builder& builder, trace::Recorder& recorder) {
    DeadCode pass(builder, recorder);
    forEachFunction(builder.module(), recorder, [&](NodeId function) { pass.run(function); });
}

} // namespace phiscope::passes
