#include "core/drawing/legend.h"

#include "core/drawing/drawer.h"

#include <algorithm>

namespace phiscope::drawing {

std::vector<LegendEntry> legendOf(const graph::Diagram& diagram) {
    using enum graph::EdgeKind;
    using report::Palette;
    const auto has = [&](graph::EdgeKind kind) {
        return std::ranges::find(diagram.edges, kind, &graph::Edge::kind) != diagram.edges.end();
    };
    constexpr double width = 1.6;
    std::vector<LegendEntry> entries;
    if (has(Fault) || has(Claim)) {
        entries.push_back({{inkOf(Fault), width}, "at fault"});
    }
    if (has(Break)) {
        entries.push_back({{inkOf(Break), width}, "break"});
    }
    if (has(Continue) || has(Back)) {
        entries.push_back({{inkOf(Back), width}, diagram.isDataFlow ? "from the last trip" : "continue or repeat"});
    }
    if (std::ranges::any_of(diagram.edges, &graph::Edge::isOfDominatorTree)) {
        entries.push_back({{{&Palette::teal}, 2.4}, "dominates"});
    }
    if (has(Interference)) {
        entries.push_back({{inkOf(Interference), width}, "interfere"});
    }
    if (has(Structure)) {
        entries.push_back({{inkOf(Structure), width, Dash::Dotted}, "no branch"});
    }
    if (!diagram.isDataFlow && !diagram.edges.empty()) {
        entries.push_back({{{&Palette::step}, 3.2}, "current step"});
    }
    return entries;
}

} // namespace phiscope::drawing
