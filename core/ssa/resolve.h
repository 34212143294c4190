#pragma once

#include "core/ir/builder.h"
#include "core/trace/recorder.h"

namespace phiscope::ssa {

/// An empty phi, and the value that it takes when a run comes from the end of each of its parents. Blocks that
/// translation made may lie between a parent and the phi.
struct PendingPhi {
    ir::ValueId phi;
    std::vector<std::pair<ir::NodeId, ir::ValueId>> parents;
};

/// Brings a function that was just built into SSA form: fills its phis by the walk, repairs the dominance that its
/// one-trip loops and flags broke, and removes the phis that turn out trivial.
void resolveFunction(ir::Builder& builder, trace::Recorder& recorder, ir::NodeId function,
                     std::span<const PendingPhi> phis);

} // namespace phiscope::ssa
