#pragma once

#include "core/base/flow_graph.h"

namespace phiscope::cf {

/// Dominators and frontiers as the textbooks define them (Cooper, Harvey and Kennedy, 2001). Unlike FlowGraph it takes
/// any graph in any order, as long as node 0 is the entry.
class Dominance {
public:
    using Node = FlowGraph::Block;
    static constexpr Node none = FlowGraph::noBlock;

    Dominance(std::size_t count, std::span<const FlowGraph::Edge> edges);

    bool isReachable(Node node) const { return ranks_[node] != none; }
    /// Only the reachable ones.
    std::span<const Node> predecessors(Node node) const { return predecessors_[node]; }
    /// None for the entry and for what is unreachable.
    Node immediateDominator(Node node) const { return node == 0 ? none : dominators_[node]; }
    /// The joins that a node reaches without strictly dominating them, in rising order.
    std::span<const Node> frontier(Node node) const { return frontiers_[node]; }
    /// Where Cytron et al. (1991) place the phis of a variable that these nodes set, in rising order.
    std::vector<Node> iteratedFrontier(std::vector<Node> nodes) const;

private:
    std::vector<Node> rank(std::span<const FlowGraph::Edge> edges);
    Node commonDominator(Node first, Node second) const;

    /// In reverse postorder.
    std::vector<Node> ranks_;
    std::vector<Node> dominators_;
    std::vector<std::vector<Node>> predecessors_;
    std::vector<std::vector<Node>> frontiers_;
};

} // namespace phiscope::cf
