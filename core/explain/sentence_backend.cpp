#include "core/analysis/divergence.h"
#include "core/explain/sentence_parts.h"
#include "core/explain/sentence_pattern.h"
#include "core/ir/printer.h"

namespace phiscope::report {
namespace {

using analysis::DivergenceReason;
using trace::MoveReason;
using trace::StepKind;

void tellDivergence(Phrase& say, const ir::Module& module, const trace::Step& step) {
    if (step.value) {
        say << step.value << " can differ between invocations: ";
    } else {
        say << (module[step.node].kind == ir::NodeKind::If ? "Invocations can take both sides of "
                                                           : "Invocations can leave ")
            << step.node
            << (module[step.node].kind == ir::NodeKind::If ? ", so the GPU may run both: " : " at different times: ");
    }
    switch (static_cast<DivergenceReason>(step.reason)) {
    case DivergenceReason::Input: say << "each has its own input"; break;
    case DivergenceReason::OwnMemory: say << "each has its own copy of the memory that it is loaded from"; break;
    case DivergenceReason::Operation: say << ir::opName(module, step.value) << " gives each its own result"; break;
    case DivergenceReason::Unknown:
        say << "nothing is known here of what " << ir::opName(module, step.value) << " gives";
        break;
    case DivergenceReason::Operand: say << step.other << " is divergent"; break;
    case DivergenceReason::Join: say << "they come by different edges out of " << step.asker; break;
    case DivergenceReason::LoopExit:
        say << "each has " << step.other << " from its own last trip through " << step.asker;
        break;
    case DivergenceReason::Jump: say << step.asker << " is divergent, and holds a jump"; break;
    }
    say << ".";
}

void tellCopy(Phrase& say, const ir::Module& module, const trace::Step& step) {
    say << "On the edge from " << step.node << " to " << step.asker << ", the phis become a parallel copy of "
        << Count{step.count(), "value"} << ".";
    if (const ir::NodeId loop = module[step.node].parent; loop && module[loop].kind == ir::NodeKind::Loop &&
                                                          module[loop].condition &&
                                                          module[loop].lastIn(ir::Arm::Continue) == step.node) {
        say << " " << step.node
            << " also leads elsewhere, so the moves go on this edge alone: the other must still see the old values.";
    }
}

void tellMove(Phrase& say, const trace::Step& step) {
    switch (static_cast<MoveReason>(step.reason)) {
    case MoveReason::Plain:
        say << "No move that is left reads " << step.value << ", so " << step.other << " is moved into it.";
        break;
    case MoveReason::SaveForCycle:
        say << "The moves that are left feed each other in a circle, so " << step.other
            << " is saved in a spare register.";
        break;
    case MoveReason::FromSaved:
        say << "The saved " << step.other << " is moved into " << step.value << ", which closes the circle.";
        break;
    }
}

} // namespace

void tellBackend(Phrase& say, const Translation& translation, const trace::Step& step) {
    switch (step.kind) {
    case StepKind::Divergent: tellDivergence(say, translation.ir, step); break;
    case StepKind::PeakPressure:
        say << "Register pressure peaks after " << step.value << " in " << step.node
            << ": the values that are needed later fill " << Count{step.count(), "register"} << " of 32 bits.";
        break;
    case StepKind::ParallelCopy: tellCopy(say, translation.ir, step); break;
    case StepKind::Move: tellMove(say, step); break;
    default: tellFromTable(say, translation, step, trace::Family::Backend);
    }
}

} // namespace phiscope::report
