#include "core/analysis/live_in.h"

namespace phiscope::analysis {

using Node = cf::Dominance::Node;

void LiveRange::add(Node node, bool reads, bool writes) {
    if (reads && !writers.contains(node)) {
        readers.insert(node);
    }
    if (writes) {
        writers.insert(node);
    }
}

std::vector<Node> liveIn(const cf::Dominance& graph, const LiveRange& range) {
    std::set<Node> live = range.readers;
    std::vector<Node> pending(live.begin(), live.end());
    while (!pending.empty()) {
        const Node node = pending.back();
        pending.pop_back();
        for (const Node predecessor : graph.predecessors(node)) {
            if (!range.writers.contains(predecessor) && live.insert(predecessor).second) {
                pending.push_back(predecessor);
            }
        }
    }
    return {live.begin(), live.end()};
}

} // namespace phiscope::analysis
