#pragma once

#include "core/analysis/divergence.h"
#include "core/analysis/liveness.h"

namespace phiscope::analysis {

/// How many vector registers a GPU needs at each instruction, as far as the IR can tell.
struct RegisterEstimate {
    Divergence divergence;
    /// Its pressure leaves out uniform values and booleans, which lie in scalar registers. It counts a variable of the
    /// invocation's own from its first access to its last, and at a call the most that the callee needs.
    Liveness liveness;
};

/// The IR must be whole.
RegisterEstimate estimateRegisters(const ir::Module& module);

} // namespace phiscope::analysis
