#include "core/graph/ring.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace phiscope::graph {
namespace {

constexpr int gapBeforeRing = 36;
constexpr int gapBetweenBeads = 8;

/// Around the origin, clockwise from the top, on the smallest circle that keeps neighbours apart.
void placeOnCircle(std::vector<Rect>& beads) {
    // On a smaller one, the beads would hide the edges across it.
    for (int radius = std::ranges::max(beads, {}, &Rect::width).width;; radius += gapBetweenBeads / 2) {
        for (std::size_t at = 0; at < beads.size(); ++at) {
            const double angle = 2 * std::numbers::pi * static_cast<double>(at) / static_cast<double>(beads.size());
            beads[at].x = static_cast<int>(std::lround(radius * std::sin(angle))) - beads[at].width / 2;
            beads[at].y = static_cast<int>(std::lround(-radius * std::cos(angle))) - beads[at].height / 2;
        }
        bool isCrowded = false;
        for (std::size_t at = 0; at < beads.size(); ++at) {
            const Rect& own = beads[at];
            const int gap = 2 * gapBetweenBeads;
            const Rect room{own.x - gap, own.y - gap, own.width + 2 * gap, own.height + 2 * gap};
            isCrowded = isCrowded || std::any_of(beads.begin(), beads.begin() + static_cast<std::ptrdiff_t>(at),
                                                 [&](const Rect& other) { return room.overlaps(other); });
        }
        if (!isCrowded) {
            return;
        }
    }
}

} // namespace

Layout layOutWithRing(const Diagram& diagram, const Metrics& metrics, const Engine& engine) {
    if (diagram.boxes.empty() || diagram.boxes.back().kind != BoxKind::Bead) {
        return layOut(diagram, metrics, engine);
    }
    Diagram rest = diagram;
    std::erase_if(rest.boxes, [](const Box& box) { return box.kind == BoxKind::Bead; });
    std::erase_if(rest.edges, [](const Edge& edge) { return edge.kind == EdgeKind::Interference; });
    Layout layout = layOut(rest, metrics, engine);

    std::vector<Rect> beads;
    for (const Box& box : std::span(diagram.boxes).subspan(rest.boxes.size())) {
        const int width = static_cast<int>(std::ceil(box.columns * metrics.characterWidth));
        beads.push_back({0, 0, width + 2 * Metrics::sidePadding, metrics.rowHeight + 2 * Metrics::topPadding});
    }
    placeOnCircle(beads);
    const int top = std::ranges::min(beads, {}, &Rect::y).y;
    const int height = std::ranges::max(beads, {}, &Rect::bottom).bottom() - top;
    const Point shift{layout.width + gapBeforeRing - std::ranges::min(beads, {}, &Rect::x).x,
                      std::clamp((layout.height - height) / 2, 0, height / 2) - top};
    for (Rect bead : beads) {
        bead.x += shift.x;
        bead.y += shift.y;
        layout.boxes.push_back({bead, bead});
        layout.width = std::max(layout.width, bead.right());
        layout.height = std::max(layout.height, bead.bottom());
    }
    for (const Edge& edge : std::span(diagram.edges).subspan(rest.edges.size())) {
        const Point from = layout[edge.from].bounds.centre();
        const Point to = layout[edge.to].bounds.centre();
        const Rect bounds{std::min(from.x, to.x), std::min(from.y, to.y), std::abs(from.x - to.x) + 1,
                          std::abs(from.y - to.y) + 1};
        layout.routes.push_back({{from, to}, bounds});
    }
    return layout;
}

} // namespace phiscope::graph
