#pragma once

#include "core/ssa/resolve.h"

namespace phiscope::passes {

/// The test that ends a loop, and when it does.
struct LoopEnd {
    /// An if of the loop's body that every trip gets to, or the loop itself for the condition on its back edge.
    ir::NodeId test;
    /// What the test's condition is when it leaves the loop.
    bool leavesWhen = true;
    /// How often a run takes the back edge before that.
    std::size_t rounds = 0;
    /// Otherwise the test may leave sooner, for a reason that only the run knows, as `i < 8 && !done` does.
    bool isExact = true;
};

struct UnrollPlan {
    ir::NodeId loop;
    LoopEnd end;
    /// It can be left before its end, so the copies need a one-trip loop around them to break out of.
    bool leavesEarly = false;
    /// Likewise, each copy of its body needs one.
    bool hasContinue = false;
    /// Its values that are used behind it, other than as sources of the phis where it exits.
    std::vector<ir::ValueId> outliving;
};

/// Replaces a loop by a copy for each trip. Phis that are left empty are added to `pending`.
void copyTrips(ir::Builder& builder, trace::Recorder& recorder, const UnrollPlan& plan,
               std::vector<ssa::PendingPhi>& pending);

} // namespace phiscope::passes
