// The part of the drawer that finds room for the walk's answers.

#include "core/drawing/drawer.h"

#include <algorithm>
#include <cmath>

namespace phiscope::drawing {
namespace {

using graph::BoxId;

constexpr double widestBadge = 220;
constexpr double badgePadding = 7;
/// Every painter leaves this much around a picture.
constexpr double sheetMargin = 14;

double sharedSurface(const Area& a, const Area& b) {
    return std::max(std::min(a.right, b.right) - std::max(a.left, b.left), 0.0) *
           std::max(std::min(a.bottom, b.bottom) - std::max(a.top, b.top), 0.0);
}

/// How much of a badge would hide text, or be cut off.
double harmOf(const Area& badge, std::span<const Area> taken, const Area& sheet) {
    double harm = badge.width() * badge.height() - sharedSurface(badge, sheet);
    for (const Area& other : taken) {
        harm += sharedSurface(badge, other);
    }
    return std::round(harm);
}

} // namespace

/// Under a box and the label that follows it, on the edge that the answer goes back by.
Point Drawer::hookOf(BoxId box, const Lighting::Badge& badge) const {
    const std::vector<graph::Edge>& edges = picture_.diagram.edges;
    const graph::Layout& layout = picture_.layout;
    const auto back =
        std::ranges::find_if(edges, [&](const graph::Edge& own) { return own.from == box && own.to == badge.asker; });
    if (back == edges.end()) {
        const graph::Rect asked = layout[box].text;
        return onPixel({asked.x + asked.width / 2, asked.bottom()});
    }
    Point hook = onPixel(layout.routes[static_cast<std::size_t>(back - edges.begin())].points.front());
    if (back->label && !back->isLabelledAtHead) {
        for (graph::Place place{back->label, 0}; place.row < picture_.diagram[back->label].rows.size(); ++place.row) {
            if (lifeOf(place) != graph::Life::Unmade) {
                const graph::Rect above = layout.rowRect(place);
                hook = onPixel({above.x + above.width / 2, above.bottom() + 3});
            }
        }
    }
    return hook;
}

/// The first of a few places that hides nothing, or else the one that hides least.
Area Drawer::pillOf(BoxId box, const Lighting::Badge& badge, std::span<const Area> taken) const {
    const graph::Layout& layout = picture_.layout;
    const double textWidth = std::min(graph::columnsOf(badge.text) * layout.metrics.characterWidth, widestBadge);
    const double width = 2 * (std::round(textWidth / 2) + badgePadding);
    const double height = layout.metrics.rowHeight + 1;
    const auto from = [&](double left, double top) { return Area{left, top, left + width, top + height}; };
    const Point hook = hookOf(box, badge);
    const Area card = Area::of(layout[box].text).inset(0.5, 0.5);
    const Area places[] = {from(hook.x - width / 2, hook.y - 2), from(card.right - 2, card.bottom - height),
                           from(card.left + 2 - width, card.bottom - height), from(card.right - 2, card.top),
                           from(card.left + 2 - width, card.top),
                           // The end of a title's row is nearly always empty.
                           from(card.right - width, card.top)};
    const Area sheet = Area::of({0, 0, layout.width, layout.height}).inset(-sheetMargin, -sheetMargin);
    return *std::ranges::min_element(places, {}, [&](const Area& place) { return harmOf(place, taken, sheet); });
}

std::vector<Area> Drawer::textWithin(const Area& area) const {
    std::vector<Area> found;
    for (BoxId id(0); id.index < picture_.diagram.boxes.size(); ++id.index) {
        const graph::Box& box = picture_.diagram[id];
        if (!Area::of(picture_.layout[id].text).overlaps(area)) {
            continue;
        }
        for (graph::Place place{id, 0}; place.row < box.rows.size(); ++place.row) {
            Area row = Area::of(picture_.layout.rowRect(place));
            if (!row.overlaps(area) || (box.kind == graph::BoxKind::Label && lifeOf(place) == graph::Life::Unmade)) {
                continue;
            }
            if (box.kind == graph::BoxKind::Block && place.row == 0) {
                const double title = graph::columnsOf(textOf(place)) * picture_.layout.metrics.characterWidth;
                row.right = row.left + title + 2 * graph::Metrics::sidePadding;
            }
            found.push_back(row.inset(3, 1));
        }
    }
    return found;
}

Shapes Drawer::badges(const Area& area) const {
    using report::Palette;
    if (lighting_.badges().empty()) {
        return {};
    }
    // A badge must find the same place wherever the area lies.
    constexpr double reach = widestBadge + 4 * badgePadding;
    std::vector<Area> taken = textWithin(area.inset(-3 * reach, -3 * reach));
    Shapes shapes;
    for (const auto& [box, badge] : lighting_.badges()) {
        if (!Area::of(picture_.layout[box].text).inset(-reach, -reach).overlaps(area)) {
            continue;
        }
        const Area pill = pillOf(box, badge, taken);
        taken.push_back(pill);
        const Stroke rim =
            badge.isOpen ? Stroke{{&Palette::step}, 1.6} : Stroke{{&Palette::step, 0.5, &Palette::stepFill}};
        shapes.emplace_back(Plate{pill, pill.height() / 2, Ink{&Palette::stepFill}, rim});
        shapes.emplace_back(Text{{pill.left + badgePadding, pill.top, pill.right - 5, pill.bottom}, badge.text});
    }
    return shapes;
}

} // namespace phiscope::drawing
