#include "core/analysis/backend.h"

#include "core/analysis/moves.h"
#include "core/analysis/register_estimate.h"
#include "core/trace/function_step.h"

#include <algorithm>

namespace phiscope::analysis {
namespace {

using ir::NodeId;
using ir::ValueId;
using trace::StepKind;

void recordDivergence(const ir::Module& module, NodeId function, const Divergence& divergence,
                      trace::Recorder& recorder) {
    const auto record = [&](trace::Step step, const std::optional<DivergenceCause>& cause) {
        if (cause) {
            step.kind = StepKind::Divergent;
            step.reason = static_cast<std::uint8_t>(cause->reason);
            step.other = cause->value;
            step.asker = cause->construct;
            recorder.record(step);
        }
    };
    for (NodeId node = function; node; node = module.nextInOrder(node, function)) {
        const ir::Provenance from = module[node].from;
        record({.isDecision = from.purpose == ir::Purpose::Written, .construct = from.construct, .node = node},
               divergence.of(node));
        for (const ValueId value : module.instructions(node)) {
            record({.instruction = module[value].origin, .node = node, .value = value}, divergence.of(value));
        }
    }
}

void recordPeak(const ir::Module& module, const ir::Cfg& cfg, const Liveness& liveness, trace::Recorder& recorder) {
    ValueId peak;
    for (const NodeId block : cfg.blocks()) {
        for (const ValueId value : module.instructions(block)) {
            peak = liveness.pressureAfter(value) > liveness.pressureAfter(peak) ? value : peak;
        }
    }
    if (peak) {
        recorder.record({.kind = StepKind::PeakPressure,
                         .isDecision = true,
                         .instruction = module[peak].origin,
                         .node = module[peak].block,
                         .value = peak,
                         .detail = liveness.pressureAfter(peak)});
    }
}

void recordMoves(const ir::Module& module, const ir::Cfg& cfg, trace::Recorder& recorder) {
    for (const ParallelCopy& copy : parallelCopies(module, cfg)) {
        const auto saves = std::ranges::count(copy.moves, trace::MoveReason::SaveForCycle, &Move::reason);
        const trace::OpenStep step(recorder, {.kind = StepKind::ParallelCopy,
                                              .isDecision = cfg.numberOf(copy.from) >= cfg.numberOf(copy.to),
                                              .node = copy.from,
                                              .asker = copy.to,
                                              .detail = static_cast<std::uint32_t>(std::ssize(copy.moves) - saves)});
        for (const Move& move : copy.moves) {
            recorder.record({.kind = StepKind::Move,
                             .reason = static_cast<std::uint8_t>(move.reason),
                             .isDecision = move.reason == trace::MoveReason::SaveForCycle,
                             .node = copy.from,
                             .asker = copy.to,
                             .value = move.to,
                             .other = move.from});
        }
    }
}

} // namespace

void recordBackendSteps(const ir::Module& module, trace::Recorder& recorder) {
    const RegisterEstimate estimate = estimateRegisters(module);
    trace::forEachFunction(module, recorder, [&](NodeId function) {
        const ir::Cfg cfg(module, function);
        recordDivergence(module, function, estimate.divergence, recorder);
        recordPeak(module, cfg, estimate.liveness, recorder);
        recordMoves(module, cfg, recorder);
    });
}

} // namespace phiscope::analysis
