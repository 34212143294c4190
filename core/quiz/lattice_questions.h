#pragma once

#include "core/quiz/question.h"

#include <map>

// What a value drops to in `sccp`, asked from the tables that the pass shows.

namespace phiscope::report {

/// As `nextQuestion`.
std::optional<Question> nextLatticeQuestion(const Translation& translation, trace::StepId after);

Prompt latticePrompt(const Translation& translation, const spirv::Listing& listing, const Question& question);

/// One for each time that `sccp` ran on a function, in the order of the steps.
std::vector<const trace::StateTable*> latticeTablesOf(const trace::History& history);

/// A constant, or the text ⊤ or ⊥, for each value that the pass keeps track of.
using LatticeStates = std::map<ir::ValueId, trace::Word>;
LatticeStates latticeAt(const trace::StateTable& table, trace::StepId step);

} // namespace phiscope::report
