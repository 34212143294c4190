#pragma once

#include "core/explain/compact/formula_matcher.h"
#include "core/explain/compact/use_counts.h"

namespace phiscope::compact {

/// The formulas in some blocks, and the constructors that read shorter than their operands. It leaves `counts` as the
/// text names values: `normalize(v)` and `vec3(v)` each name `v` once.
std::vector<Call> findCalls(const ir::Module& module, std::span<const ir::NodeId> blocks, UseCounts& counts);

} // namespace phiscope::compact
