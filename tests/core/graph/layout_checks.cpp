#include "tests/core/graph/layout_checks.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::test {
namespace {

using namespace graph;

bool holds(const Rect& outer, const Rect& inner) {
    return outer.x <= inner.x && outer.y <= inner.y && inner.right() <= outer.right() &&
           inner.bottom() <= outer.bottom();
}

Rect spanOf(Point a, Point b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::abs(a.x - b.x), std::abs(a.y - b.y)};
}

std::string faultOfBoxes(const Diagram& diagram, const Layout& layout) {
    std::vector<BoxId> drawn;
    for (BoxId id(0); id.index < diagram.boxes.size(); ++id.index) {
        const BoxId parent = diagram[id].parent;
        if (!holds(parent ? layout[parent].bounds : Rect{0, 0, layout.width, layout.height}, layout[id].bounds)) {
            return fmt::format("box {} leaves its parent", id.index);
        }
        if (diagram[id].kind != BoxKind::Group) {
            drawn.push_back(id);
        }
    }
    std::ranges::sort(drawn, {}, [&](BoxId id) { return layout[id].text.y; });
    for (auto upper = drawn.begin(); upper != drawn.end(); ++upper) {
        const Rect& own = layout[*upper].text;
        for (auto lower = upper + 1; lower != drawn.end() && layout[*lower].text.y < own.bottom(); ++lower) {
            if (own.overlaps(layout[*lower].text)) {
                return fmt::format("boxes {} and {} overlap", upper->index, lower->index);
            }
        }
    }
    return {};
}

std::string faultOfEdge(const Diagram& diagram, const Layout& layout, std::size_t at) {
    const Edge& edge = diagram.edges[at];
    const std::vector<Point>& points = layout.routes[at].points;
    const Rect from = layout[edge.from].bounds;
    const Rect to = layout[edge.to].bounds;
    const auto touches = [](Point point, const Rect& box, int y) {
        return point.y == y && box.x < point.x && point.x < box.right();
    };
    if (points.size() < 2 || !touches(points.front(), from, from.bottom()) || !touches(points.back(), to, to.y)) {
        return "is not attached";
    }
    if (edge.from < edge.to && !std::ranges::is_sorted(points, {}, &Point::y)) {
        return "runs upwards";
    }
    bool passesLabel = !edge.label;
    for (BoxId id(0); id.index < diagram.boxes.size(); ++id.index) {
        const Rect& box = layout[id].bounds;
        if (diagram[id].holdsBoxes() || !box.overlaps(layout.routes[at].bounds)) {
            continue;
        }
        for (std::size_t piece = 1; piece < points.size(); ++piece) {
            const bool crosses = spanOf(points[piece - 1], points[piece]).overlaps(box);
            passesLabel = passesLabel || (crosses && id == edge.label);
            if (crosses && id != edge.label) {
                return fmt::format("crosses box {}", id.index);
            }
        }
    }
    return passesLabel ? "" : "misses its label";
}

} // namespace

Engine graphviz() {
    static Graphviz library;
    return [](const std::string& dot) { return library.place(dot); };
}

std::string faultOf(const Diagram& diagram, const Layout& layout) {
    for (std::size_t at = 0; at < diagram.edges.size(); ++at) {
        if (const std::string fault = faultOfEdge(diagram, layout, at); !fault.empty()) {
            return fmt::format("the edge from box {} to {} {}", diagram.edges[at].from.index,
                               diagram.edges[at].to.index, fault);
        }
    }
    return faultOfBoxes(diagram, layout);
}

} // namespace phiscope::test
