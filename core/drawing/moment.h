#pragma once

#include "core/explain/links.h"
#include "core/translation.h"

#include <span>

namespace phiscope::drawing {

/// An edge between IR blocks that the invocation being debugged has taken.
struct RunEdge {
    ir::NodeId from;
    ir::NodeId to;
    /// On the current trip of the loops around it.
    bool isCurrent = false;
    /// The lanes of its wave part at the end of `from`, or meet again at `to`.
    bool splits = false;
    bool joins = false;
};

/// When a picture is seen, and with what picked out. It only refers to its parts, so it must not outlive them.
struct Moment {
    /// At the step to show. With none, the next two are null too and nothing in the picture comes or goes.
    const Translation* translation = nullptr;
    const trace::Lifetimes* lifetimes = nullptr;
    const report::Links* links = nullptr;

    text::Ref selection;
    /// The selection in all its forms.
    std::span<const text::Ref> relatives;
    std::span<const RunEdge> run;
};

} // namespace phiscope::drawing
