#pragma once

#include "core/analysis/liveness.h"

namespace phiscope::analysis {

/// What counts as pressure, in place of the size of each value's type.
struct Weights {
    /// By value: what it takes while it is live.
    std::vector<std::uint32_t> ofValue;
    /// By value and by block: what is taken besides, just after it and at its start.
    std::vector<std::uint32_t> extraAfter;
    std::vector<std::uint32_t> extraAtStart;
};

/// As `Liveness::add`.
void addWeighted(Liveness& liveness, const ir::Module& module, const ir::Cfg& cfg, const ir::Uses& uses,
                 const Weights& weights);

} // namespace phiscope::analysis
