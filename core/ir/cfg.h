#pragma once

#include "core/base/flow_graph.h"
#include "core/ir/module.h"

namespace phiscope::ir {

enum class EdgeKind : std::uint8_t {
    /// Into the next block, into a loop, or off the end of a list.
    Next,
    Then,
    Else,
    Break,
    Continue,
    BackEdge,
    /// Out of a loop by its exit condition.
    Exit,
};

struct CfgEdge {
    NodeId from;
    NodeId to;
    EdgeKind kind;
};

/// The graph that a function's lists imply. It also works on a function that is half built.
class Cfg {
public:
    using Block = cf::FlowGraph::Block;

    Cfg(const Module& module, NodeId function);

    /// All of them, reachable or not, in program order. A block's position is its number in `graph`.
    std::span<const NodeId> blocks() const { return blocks_; }
    /// In the order of the blocks they leave, dead ones included.
    std::span<const CfgEdge> edges() const { return edges_; }
    const cf::FlowGraph& graph() const { return graph_; }
    Block numberOf(NodeId block) const { return numbers_[block.index - lowestNode_]; }
    bool isReachable(NodeId block) const { return graph_.isReachable(numberOf(block)); }
    bool dominates(NodeId above, NodeId below) const { return graph_.dominates(numberOf(above), numberOf(below)); }
    /// The reachable ones, in program order: a phi has one source for each.
    std::vector<NodeId> predecessors(NodeId block) const;

private:
    std::vector<NodeId> blocks_;
    std::vector<CfgEdge> edges_;
    std::uint32_t lowestNode_ = 0;
    std::vector<Block> numbers_;
    cf::FlowGraph graph_;
};

/// The block at whose end a construct's condition is read.
NodeId blockOfCondition(const Module& module, NodeId construct);

} // namespace phiscope::ir
