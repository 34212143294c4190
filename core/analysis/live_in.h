#pragma once

#include "core/base/dominance.h"

#include <set>

namespace phiscope::analysis {

/// What decides where one variable or value is live.
struct LiveRange {
    /// The nodes that read it before they write it.
    std::set<cf::Dominance::Node> readers;
    std::set<cf::Dominance::Node> writers;

    /// The accesses of one node must come in their order.
    void add(cf::Dominance::Node node, bool reads, bool writes);
};

/// The nodes at whose start it is live, in rising order.
std::vector<cf::Dominance::Node> liveIn(const cf::Dominance& graph, const LiveRange& range);

} // namespace phiscope::analysis
