#pragma once

#include "core/explain/phrase.h"
#include "core/ir/cfg.h"

// Why one wrong answer is wrong: what is true of it, said without naming the right one. The translation must be at the
// step where the question is asked.

namespace phiscope::report {

void objectToKind(Phrase& say, const cf::Tree& tree, const cf::Branch& branch, cf::BranchKind chosen);

/// `read` is the step that reads a variable, and `cfg` is of its function.
void objectToBlock(Phrase& say, const Translation& translation, const ir::Cfg& cfg, trace::StepId read,
                   ir::NodeId chosen);

/// `visit` is the step that follows an edge back from a phi, and `cfg` is of its function.
void objectToValue(Phrase& say, const Translation& translation, const ir::Cfg& cfg, trace::StepId visit,
                   ir::ValueId chosen);

/// The step that promotes the variable, or resolves the OpPhi, which a step is part of.
trace::StepId wholeAround(const trace::History& history, trace::StepId step);

} // namespace phiscope::report
