#pragma once

#include "core/base/flow_graph.h"

namespace phiscope::spirv {
class Module;
}

namespace phiscope::cf {

/// The reachable blocks of a SPIR-V function, in reverse postorder.
struct InputGraph {
    FlowGraph graph;
    /// None for a dispatcher, which only a `ReducibleGraph` has.
    std::vector<spirv::BlockId> blocks;
    /// By a block's position in its function; `noBlock` for one that is unreachable.
    std::vector<FlowGraph::Block> numbers;
};

/// Its dominators hold if each cycle has one entry. Throws Error for a branch to something that is not a block of the
/// function.
InputGraph inputGraph(const spirv::Module& module, spirv::FunctionId function);

/// The same for any function. A cycle with several entries gets a dispatcher: one more node, which every edge to an
/// entry goes to instead, and which goes on to each. Among the real blocks that changes no dominator.
struct ReducibleGraph : InputGraph {
    struct Loop {
        FlowGraph::Block header = FlowGraph::noBlock;
        /// The header of the loop around it.
        FlowGraph::Block outer = FlowGraph::noBlock;
        /// Where its dispatcher goes, in the module's order. Empty if its header is a real block.
        std::vector<spirv::BlockId> entries;
    };

    /// By number, the innermost loop that each node is on a cycle of.
    std::vector<Loop> loops;

    bool isHeader(FlowGraph::Block node) const { return loops[node].header == node; }
    bool isInLoop(FlowGraph::Block node, FlowGraph::Block header) const;
};

enum class Edges : std::uint8_t {
    Branches,
    /// Also those from a header to its merge and its continue target, by which SPIR-V defines its constructs.
    Structural,
};

/// Throws Error as `inputGraph` does, and for loops that nest past the limit.
ReducibleGraph reducibleGraph(const spirv::Module& module, spirv::FunctionId function, Edges edges = Edges::Branches);

} // namespace phiscope::cf
