#include "core/ssa/resolve.h"

#include "core/ssa/function_walk.h"
#include "core/ssa/repair.h"

#include <algorithm>

namespace phiscope::ssa {
namespace {

using trace::StepKind;

void fill(ir::Builder& builder, trace::Recorder& recorder, const ir::Cfg& cfg, FunctionWalk& walk,
          const PendingPhi& pending) {
    const ir::Instruction phi = builder.module()[pending.phi];
    const ir::SymbolId symbol = builder.names().stem(phi.name);
    builder.inheritFrom(pending.phi);
    walk.setVariable(phi.type, symbol);

    std::vector<Block> parents;
    parents.reserve(pending.parents.size());
    for (const auto& [block, value] : pending.parents) {
        parents.push_back(cfg.numberOf(block));
    }
    std::ranges::sort(parents);
    walk->begin(parents);
    for (const auto& [block, value] : pending.parents) {
        walk->define(cfg.numberOf(block), value);
    }

    const std::vector<ir::NodeId> predecessors = cfg.predecessors(phi.block);
    builder.setPredecessors(pending.phi, predecessors);
    const trace::OpenStep step(recorder, {.kind = StepKind::ResolvePhi,
                                          .isDecision = true,
                                          .instruction = phi.origin,
                                          .node = phi.block,
                                          .value = pending.phi,
                                          .detail = symbol.index});
    for (std::uint32_t index = 0; index < predecessors.size(); ++index) {
        const ir::ValueId source = walk->valueAtEnd(cfg.numberOf(predecessors[index]), cfg.numberOf(phi.block));
        builder.setOperand(pending.phi, index, source);
        recorder.record({.kind = StepKind::FillSource,
                         .instruction = phi.origin,
                         .node = predecessors[index],
                         .asker = phi.block,
                         .value = pending.phi,
                         .other = source});
    }
    walk->finish();
}

} // namespace

void resolveFunction(ir::Builder& builder, trace::Recorder& recorder, ir::NodeId function,
                     std::span<const PendingPhi> phis) {
    const ir::Cfg cfg(builder.module(), function);
    FunctionWalk walk(builder, recorder, cfg);
    if (!phis.empty()) {
        std::vector<bool> endsSpirvBlock;
        for (const ir::NodeId block : cfg.blocks()) {
            endsSpirvBlock.push_back(static_cast<bool>(builder.module()[block].from.ends));
        }
        walk->setBarriers(std::move(endsSpirvBlock));
        for (const PendingPhi& phi : phis) {
            fill(builder, recorder, cfg, walk, phi);
        }
        walk->setBarriers({});
    }
    repairDominance(builder, recorder, cfg, walk);
    walk.removeTrivialPhis();
}

} // namespace phiscope::ssa
