#pragma once

#include "core/trace/history.h"

namespace phiscope::graph {

/// Where a phi walk has been, up to one step.
struct Trail {
    /// The walk went from `asker` back to `block`.
    struct Visit {
        ir::NodeId block;
        /// None where the walk starts.
        ir::NodeId asker;
        /// It got here by passing over constructs, and so by no edge.
        bool isSkip = false;
        /// The current step is this visit or within it.
        bool isOpen = false;
        /// None until it has come back.
        ir::ValueId answer;
    };

    /// In the order they began. Of a very long walk, only the latest.
    std::vector<Visit> visits;
    /// The block that the current step is at. None if the step is no part of a walk.
    ir::NodeId at;
};

Trail trailAt(const trace::History& history, trace::StepId step);

} // namespace phiscope::graph
