#include "core/passes/unreachable.h"

#include "core/ir/cfg.h"

namespace phiscope::passes {
namespace {

using ir::NodeId;
using ir::ValueId;

/// Predecessors are only ever lost, so those that are left keep their order.
void dropLostSources(ir::Builder& builder, ValueId phi, std::span<const NodeId> predecessors) {
    const ir::Module& module = builder.module();
    const auto sources = module.operands(phi);
    if (sources.size() == predecessors.size()) {
        return;
    }
    std::vector<ValueId> kept;
    for (std::uint32_t index = 0; index < sources.size() && kept.size() < predecessors.size(); ++index) {
        if (module.phiPredecessor(phi, index) == predecessors[kept.size()]) {
            kept.push_back(sources[index]);
        }
    }
    builder.setPredecessors(phi, predecessors);
    for (std::uint32_t index = 0; index < kept.size(); ++index) {
        builder.setOperand(phi, index, kept[index]);
    }
}

} // namespace

void removeUnreachableCode(ir::Builder& builder, NodeId function) {
    const ir::Module& module = builder.module();
    const ir::Cfg cfg(module, function);
    for (const NodeId block : cfg.blocks()) {
        if (!module.isPresent(block)) {
            continue;
        }
        const bool isReachable = cfg.isReachable(block);
        while (!isReachable && module[block].lastValue) {
            builder.remove(module[block].lastValue);
        }
        while ((!isReachable || module.jumpOf(block)) && module[block].next) {
            builder.remove(module[block].next);
        }
        if (const NodeId loop = module[block].parent; !isReachable && module[loop].kind == ir::NodeKind::Loop &&
                                                      module[block].arm == ir::Arm::Continue &&
                                                      module[loop].condition) {
            builder.setCondition(loop, {});
        }
        const auto isPhi = [&](ValueId value) { return value && module[value].op == ir::Op::Phi; };
        const auto predecessors = isPhi(module[block].firstValue) ? cfg.predecessors(block) : std::vector<NodeId>();
        for (ValueId phi = module[block].firstValue; isPhi(phi); phi = module[phi].next) {
            dropLostSources(builder, phi, predecessors);
        }
    }
}

} // namespace phiscope::passes
