#include "core/base/dominance.h"

#include <algorithm>
#include <utility>

namespace phiscope::cf {

Dominance::Dominance(std::size_t count, std::span<const FlowGraph::Edge> edges)
    : ranks_(count, none), dominators_(count, none), predecessors_(count), frontiers_(count) {
    if (count == 0) {
        return;
    }
    const std::vector<Node> order = rank(edges);
    for (const FlowGraph::Edge& edge : edges) {
        if (isReachable(edge.from)) {
            predecessors_[edge.to].push_back(edge.from);
        }
    }
    dominators_[0] = 0;
    for (bool hasChanged = true; std::exchange(hasChanged, false);) {
        for (const Node node : std::span(order).subspan(1)) {
            Node found = none;
            for (const Node predecessor : predecessors_[node]) {
                if (dominators_[predecessor] != none) {
                    found = found == none ? predecessor : commonDominator(found, predecessor);
                }
            }
            hasChanged = std::exchange(dominators_[node], found) != found || hasChanged;
        }
    }
    for (Node join = 0; join < count; ++join) {
        for (Node at : predecessors_[join]) {
            // A climb that meets an earlier one for the same join has nothing more to add.
            for (; at != immediateDominator(join) && (frontiers_[at].empty() || frontiers_[at].back() != join);
                 at = immediateDominator(at)) {
                frontiers_[at].push_back(join);
            }
        }
    }
}

std::vector<Dominance::Node> Dominance::rank(std::span<const FlowGraph::Edge> edges) {
    std::vector<std::vector<Node>> unvisited(ranks_.size());
    for (const FlowGraph::Edge& edge : edges) {
        unvisited[edge.from].push_back(edge.to);
    }
    std::vector<Node> order;
    std::vector<Node> path{0};
    ranks_[0] = 0;
    while (!path.empty()) {
        std::vector<Node>& successors = unvisited[path.back()];
        if (successors.empty()) {
            order.push_back(path.back());
            path.pop_back();
            continue;
        }
        const Node next = successors.back();
        successors.pop_back();
        if (std::exchange(ranks_[next], 0) == none) {
            path.push_back(next);
        }
    }
    std::ranges::reverse(order);
    for (Node at = 0; at < order.size(); ++at) {
        ranks_[order[at]] = at;
    }
    return order;
}

Dominance::Node Dominance::commonDominator(Node first, Node second) const {
    while (first != second) {
        Node& lower = ranks_[first] > ranks_[second] ? first : second;
        lower = dominators_[lower];
    }
    return first;
}

std::vector<Dominance::Node> Dominance::iteratedFrontier(std::vector<Node> nodes) const {
    std::vector<bool> isFound(ranks_.size());
    std::vector<Node> found;
    while (!nodes.empty()) {
        const Node node = nodes.back();
        nodes.pop_back();
        for (const Node join : frontiers_[node]) {
            if (!isFound[join]) {
                isFound[join] = true;
                found.push_back(join);
                nodes.push_back(join);
            }
        }
    }
    std::ranges::sort(found);
    return found;
}

} // namespace phiscope::cf
