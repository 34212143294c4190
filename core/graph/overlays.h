#pragma once

#include "core/graph/diagram.h"
#include <span>

// What can be laid over a graph of blocks. It is worked out on the blocks as they are drawn, folded or merged.

namespace phiscope {
struct Translation;
}

namespace phiscope::report {
class Links;
struct PlacedNote;
} // namespace phiscope::report

namespace phiscope::ir {
class Module;
}

namespace phiscope::spirv {
class Listing;
class Module;
} // namespace phiscope::spirv

namespace phiscope::graph {

struct Overlays {
    bool dominators = false;
    bool frontiers = false;
    bool liveness = false;

    /// Turns one on by its name. Throws Error for another word.
    void turnOn(std::string_view name);
    bool operator==(const Overlays&) const = default;
};

/// A user's note, for the first of these that the diagram shows.
struct Remark {
    std::vector<text::Ref> refs;
    std::string text;

    bool operator==(const Remark&) const = default;
};

/// Marks the edges of the dominator tree and adds those that are no branch, and names each block's dominator or
/// frontier in a row.
void addDominance(Diagram& diagram, Overlays overlays);

/// Names the local variables that are live at the start of each block: all of a function's, or only some.
void addLiveVariables(Diagram& diagram, const spirv::Module& module, const spirv::Listing& listing,
                      spirv::FunctionId function, std::span<const spirv::InstructionId> only = {});

/// The same for the values of the IR.
void addLiveValues(Diagram& diagram, const ir::Module& module, ir::NodeId function);

std::vector<Remark> remarksOf(std::span<const report::PlacedNote> notes, const Translation& translation,
                              const report::Links& links);
void addRemarks(Diagram& diagram, std::span<const Remark> remarks);

} // namespace phiscope::graph
