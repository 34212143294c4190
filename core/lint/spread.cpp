#include "core/lint/spread.h"

#include "core/ir/effects.h"

#include <algorithm>
#include <map>

namespace phiscope::lint {
namespace {

using analysis::DivergenceCause;
using analysis::DivergenceReason;
using ir::NodeId;
using ir::NodeKind;
using ir::Op;
using ir::ValueId;

NodeId firstOf(std::initializer_list<NodeId> nodes) {
    for (const NodeId node : nodes) {
        if (node) {
            return node;
        }
    }
    return {};
}

} // namespace

Spread::Spread(const ir::Module& module, const analysis::Divergence::Seeds& seeds, Memory memory)
    : module_(module), values_(analysis::Divergence::ofNothing(module)), control_(module.nodeCount()),
      discards_(module.nodeCount()), leavesBody_(module.nodeCount()), leavesFunction_(module.nodeCount()),
      leavesShader_(module.nodeCount()) {
    // Each round goes through one more variable, and few chains are longer.
    constexpr int mostRounds = 6;
    const auto withVariables = [this, seeds](const ir::Module& in, ValueId value) {
        const bool loadsOne = in[value].op == Op::Load && variables_.contains(ir::rootOf(in, in.operands(value)[0]));
        return loadsOne ? analysis::DivergenceSeed{DivergenceReason::OwnMemory} : seeds(in, value);
    };
    for (int round = 0; round < mostRounds; ++round) {
        values_ = analysis::Divergence(module, withVariables);
        if (!addVariables(memory)) {
            break;
        }
    }
    for (const NodeId function : module.children(ir::Module::root())) {
        // A return far down in a loop bears on the top of its next trip, which only a second pass can know.
        findControl(function);
        findControl(function);
    }
    passControlToCallees();
}

bool Spread::addVariables(Memory memory) {
    const bool ownsOutputs = std::ranges::all_of(module_.entryPoints, [](const ir::EntryPoint& entry) {
        return entry.model == spv::ExecutionModel::Fragment || entry.model == spv::ExecutionModel::Vertex;
    });
    std::map<ValueId, bool> stored;
    for (const NodeId block : module_.blocksIn(ir::Module::root())) {
        for (const ValueId store : module_.instructions(block)) {
            if (module_[store].op != Op::Store) {
                continue;
            }
            const ValueId variable = ir::rootOf(module_, module_.operands(store)[0]);
            const spv::StorageClass storage = module_.typeOf(variable).storage;
            const bool isOwn = storage == spv::StorageClass::Function || storage == spv::StorageClass::Private ||
                               (storage == spv::StorageClass::Output && ownsOutputs);
            const bool isConstant = module_[module_.operands(store)[1]].flags.global;
            const bool hasIt = reaches(module_.operands(store)[1]);
            if (memory == Memory::IfAnyStoreHasIt) {
                stored[variable] = stored[variable] || hasIt;
            } else if (isOwn && !isConstant) {
                bool& all = stored.try_emplace(variable, true).first->second;
                all = all && hasIt;
            }
        }
    }
    const std::size_t before = variables_.size();
    for (const auto& [variable, hasIt] : stored) {
        if (hasIt) {
            variables_.insert(variable);
        }
    }
    return variables_.size() > before;
}

void Spread::findControl(NodeId function) {
    const auto markUpTo = [&](std::vector<NodeId>& leaves, NodeId block, NodeId end) {
        for (NodeId node = block; node != end && !leaves[node.index]; node = module_[node].parent) {
            leaves[node.index] = control_[block.index];
        }
    };
    for (NodeId id = module_.nextInOrder(function, function); id; id = module_.nextInOrder(id, function)) {
        const ir::Node node = module_[id];
        const ir::Node parent = module_[node.parent];
        const std::uint32_t before = node.previous ? node.previous.index : node.parent.index;
        const bool repeats = parent.kind == NodeKind::Loop && !parent.isOneTripLoop();
        const bool parts = (repeats || parent.kind == NodeKind::If) && values_.of(node.parent);
        if (node.previous) {
            control_[id.index] = firstOf({control_[before], leavesBody_[before], leavesFunction_[before]});
        } else {
            control_[id.index] = firstOf(
                {parts ? node.parent : NodeId(), control_[before], repeats ? leavesFunction_[before] : NodeId()});
        }
        discards_[id.index] = firstOf({discards_[before], node.previous ? leavesShader_[before] : NodeId()});

        const ValueId jump = node.kind == NodeKind::Block && control_[id.index] ? module_.jumpOf(id) : ValueId();
        switch (jump ? module_[jump].op : Op::Unreachable) {
        case Op::Break:
        case Op::Continue: markUpTo(leavesBody_, id, module_.innermostLoop(id)); break;
        case Op::Return: markUpTo(leavesFunction_, id, function); break;
        case Op::Discard:
        case Op::Terminate: markUpTo(leavesShader_, id, function); break;
        default: break;
        }
    }
}

/// For the calls that `inline` has left.
void Spread::passControlToCallees() {
    std::vector<NodeId> blocks = module_.blocksIn(ir::Module::root());
    std::set<NodeId> entered;
    for (std::size_t next = 0; next < blocks.size(); ++next) {
        const NodeId cause = control_[blocks[next].index];
        for (const ValueId call : module_.instructions(blocks[next])) {
            if (!cause || module_[call].op != Op::Call || !entered.insert(module_.calleeOf(call).node).second) {
                continue;
            }
            for (const NodeId block : module_.blocksIn(module_.calleeOf(call).node)) {
                control_[block.index] = firstOf({control_[block.index], cause});
                blocks.push_back(block);
            }
        }
    }
}

ValueId Spread::conditionOf(NodeId construct) const {
    // Each cause was found before its effect, so this ends.
    while (true) {
        const DivergenceCause cause = values_.of(construct).value();
        if (!cause.value) {
            construct = cause.construct;
            continue;
        }
        const DivergenceCause behind = values_.of(cause.value).value();
        if (module_[construct].from.purpose != ir::Purpose::Flag || !behind.construct) {
            return cause.value;
        }
        construct = behind.construct;
    }
}

ValueId Spread::startOf(ValueId value) const {
    while (true) {
        const DivergenceCause cause = values_.of(value).value();
        if (!cause.construct && !cause.value) {
            return value;
        }
        value = cause.construct ? conditionOf(cause.construct) : cause.value;
    }
}

} // namespace phiscope::lint
