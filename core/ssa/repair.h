#pragma once

#include "core/ssa/function_walk.h"

namespace phiscope::ssa {

/// Lowering adds edges that no run takes, so a definition can stop dominating its uses. This leads each such value
/// to its uses through phis, or makes it again there if its type cannot flow through one.
void repairDominance(ir::Builder& builder, trace::Recorder& recorder, const ir::Cfg& cfg, FunctionWalk& walk);

} // namespace phiscope::ssa
