#pragma once

#include "core/lint/finding.h"
#include "core/lint/trial.h"

namespace phiscope::lint {

/// What a trial met, as findings. Each says whether it owes something to a guess, and what is only a guess's own fault
/// is left out or made a note. `ran` is the IR that ran, and `analysed` the same with its variables made values.
std::vector<Finding> weighHazards(const Trial& trial, const ir::Module& ran, const ir::Module& analysed);

} // namespace phiscope::lint
