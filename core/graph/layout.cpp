#include "core/graph/layout.h"

#include "core/graph/cells.h"
#include "core/graph/ranks.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

namespace phiscope::graph {
namespace {

constexpr int framePadding = 8;
constexpr int shelfGap = 22;

/// A cell, and the bundle for which it is entered or left. The cell that is being laid out stands for its own border.
struct End {
    std::uint32_t cell = 0;
    std::uint32_t bundle = 0;
    friend auto operator<=>(End, End) = default;
};

struct Port {
    /// The earliest cell that it leads to, by which the main exit is told from the breaks.
    std::uint32_t nearestTarget = UINT32_MAX;
    std::uint32_t item = 0;
    int x = 0;
};

struct Wire {
    End from;
    End to;
    EdgeKind kind = EdgeKind::Flow;
};

/// The work on a cell that holds others.
struct Inside {
    std::map<std::uint32_t, Port> entries;
    std::map<std::uint32_t, Port> exits;
    std::map<std::pair<End, End>, std::uint32_t> wireNumbers;
    std::vector<Wire> wires;
    LevelLayout layout;
    /// Where the level lies within the cell.
    Point origin;
};

/// Drops points that lie in line with their neighbours, which also cuts off the spike that a turn leaves.
void extend(std::vector<Point>& points, Point next) {
    while (points.size() >= 2) {
        const Point a = points[points.size() - 2];
        const Point b = points.back();
        if (!(a.x == b.x && b.x == next.x) && !(a.y == b.y && b.y == next.y)) {
            break;
        }
        points.pop_back();
    }
    if (points.empty() || points.back() != next) {
        points.push_back(next);
    }
}

Rect boundsOf(const std::vector<Point>& points) {
    const auto [left, right] = std::ranges::minmax(points, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(points, {}, &Point::y);
    return {left.x, top.y, right.x - left.x + 1, bottom.y - top.y + 1};
}

/// Sets items that no wire joins in rows, like words.
LevelLayout shelve(const std::vector<Item>& items) {
    int limit = dataFlowWidth;
    for (const Item& item : items) {
        limit = std::max(limit, item.width);
    }
    LevelLayout layout;
    Point at;
    for (const Item& item : items) {
        at = at.x + item.width > limit ? Point{0, layout.height + shelfGap} : at;
        layout.items.push_back(at);
        layout.width = std::max(layout.width, at.x + item.width);
        layout.height = std::max(layout.height, at.y + item.height);
        at.x += item.width + shelfGap;
    }
    return layout;
}

class Nester {
public:
    Nester(const Diagram& diagram, const Metrics& metrics, const Engine& engine)
        : diagram_(diagram), metrics_(metrics), engine_(engine), tree_(cellsOf(diagram)), rects_(tree_.cells.size()),
          insides_(tree_.cells.size()), positions_(tree_.cells.size()) {}

    Layout run() {
        for (std::uint32_t at = 0; at < tree_.order.size(); ++at) {
            positions_[tree_.order[at]] = at;
            if (cell(tree_.order[at]).role == Role::Nested) {
                insides_[tree_.order[at]] = std::make_unique<Inside>();
            }
        }
        for (const Leg& leg : tree_.legs) {
            pieces_.push_back(thread(leg));
        }
        std::for_each(tree_.order.rbegin(), tree_.order.rend(), [&](std::uint32_t at) { measure(at); });
        return collect();
    }

private:
    /// A wire of one level.
    struct Piece {
        std::uint32_t cell;
        std::uint32_t wire;
    };

    const Cell& cell(std::uint32_t at) const { return tree_.cells[at]; }

    Piece addWire(std::uint32_t holder, std::uint32_t from, std::uint32_t to, const Leg& leg) {
        Inside& inside = *insides_[holder];
        const Wire wire{{from, leg.bundle}, {to, leg.bundle}, leg.kind};
        const auto [at, isNew] = inside.wireNumbers.try_emplace({wire.from, wire.to}, inside.wires.size());
        if (isNew) {
            inside.wires.push_back(wire);
        }
        if (from == holder || to == holder) {
            Port& port = (from == holder ? inside.entries : inside.exits)[leg.bundle];
            port.nearestTarget = std::min(port.nearestTarget, positions_[leg.to]);
        }
        return {holder, at->second};
    }

    /// Takes a leg out of the cells around its source and into those around its target.
    std::vector<Piece> thread(const Leg& leg) {
        std::vector<Piece> out;
        std::vector<Piece> in;
        std::uint32_t from = leg.from;
        std::uint32_t to = leg.to;
        while (cell(from).parent != cell(to).parent) {
            if (cell(from).depth >= cell(to).depth) {
                out.push_back(addWire(cell(from).parent, from, cell(from).parent, leg));
                from = cell(from).parent;
            } else {
                in.push_back(addWire(cell(to).parent, cell(to).parent, to, leg));
                to = cell(to).parent;
            }
        }
        out.push_back(addWire(cell(from).parent, from, to, leg));
        out.insert(out.end(), in.rbegin(), in.rend());
        return out;
    }

    Rect textSize(const Box& box) const {
        const int width = static_cast<int>(std::ceil(box.columns * metrics_.characterWidth / 2)) * 2;
        return {0, 0, width + 2 * Metrics::sidePadding,
                static_cast<int>(box.rows.size()) * metrics_.rowHeight + 2 * Metrics::topPadding};
    }

    Pin pinOf(End end, std::uint32_t holder, bool isSource) const {
        if (end.cell == holder) {
            return {(isSource ? insides_[holder]->entries : insides_[holder]->exits).at(end.bundle).item, 0};
        }
        const Inside* inner = insides_[end.cell].get();
        return {cell(end.cell).row, inner != nullptr ? (isSource ? inner->exits : inner->entries).at(end.bundle).x
                                                     : rects_[end.cell].width / 2};
    }

    static void addPorts(Level& level, std::map<std::uint32_t, Port>& ports, Role role) {
        std::vector<Port*> sorted;
        for (auto& entry : ports) {
            sorted.push_back(&entry.second);
        }
        std::ranges::stable_sort(sorted, {}, &Port::nearestTarget);
        for (Port* port : sorted) {
            port->item = static_cast<std::uint32_t>(level.items.size());
            level.items.push_back({role});
        }
    }

    Level levelOf(std::uint32_t at) {
        Inside& inside = *insides_[at];
        Level level{.isDataFlow = diagram_.isDataFlow};
        for (const std::uint32_t child : cell(at).children) {
            level.items.push_back({cell(child).role, rects_[child].width, rects_[child].height, cell(child).hangsLow});
        }
        addPorts(level, inside.entries, Role::Entry);
        addPorts(level, inside.exits, Role::Exit);
        for (const Wire& wire : inside.wires) {
            const bool isSpine = wire.kind == EdgeKind::Flow;
            level.links.push_back({pinOf(wire.from, at, true), pinOf(wire.to, at, false), wire.from.bundle, isSpine});
        }
        return level;
    }

    void measure(std::uint32_t at) {
        const BoxId box = cell(at).box;
        if (!insides_[at]) {
            rects_[at] = box ? textSize(diagram_[box]) : Rect();
            return;
        }
        Inside& inside = *insides_[at];
        const Level level = levelOf(at);
        inside.layout = level.isDataFlow && level.links.empty() ? shelve(level.items) : layOutLevel(level, engine_);
        Rect& rect = rects_[at];
        rect = {0, 0, inside.layout.width, inside.layout.height};
        if (box && diagram_[box].isFrame()) {
            const Rect title = textSize(diagram_[box]);
            rect.width = std::max(rect.width, title.width) + 2 * framePadding;
            inside.origin = {(rect.width - inside.layout.width) / 2, title.height + 2};
            rect.height += inside.origin.y + framePadding - 2;
        }
        rect.width += rect.width % 2;
        for (auto* ports : {&inside.entries, &inside.exits}) {
            for (auto& entry : *ports) {
                entry.second.x = inside.origin.x + inside.layout.items[entry.second.item].x;
            }
        }
    }

    Point levelOrigin(std::uint32_t at) const { return Point{rects_[at].x, rects_[at].y} + insides_[at]->origin; }

    /// A frame's title sits on the wire that enters it.
    PlacedBox placeBox(std::uint32_t at) const {
        const Rect bounds = rects_[at];
        const Box& box = diagram_[cell(at).box];
        if (!box.isFrame()) {
            return {bounds, bounds};
        }
        const auto& entries = insides_[at]->entries;
        const int spine = entries.empty() ? bounds.width / 2 : entries.begin()->second.x;
        Rect title = textSize(box);
        title.x =
            bounds.x + std::clamp(spine - title.width / 2, framePadding, bounds.width - framePadding - title.width);
        title.y = bounds.y;
        return {bounds, title};
    }

    Route routeOf(std::size_t edge) const {
        Route route;
        for (std::size_t leg = tree_.firstLeg[edge]; leg < tree_.firstLeg[edge + 1]; ++leg) {
            std::vector<Point> points;
            for (const Piece piece : pieces_[leg]) {
                for (const Point point : insides_[piece.cell]->layout.links[piece.wire]) {
                    extend(points, point + levelOrigin(piece.cell));
                }
            }
            if (tree_.legs[leg].isReversed) {
                std::ranges::reverse(points);
            }
            for (const Point point : points) {
                extend(route.points, point);
            }
        }
        route.bounds = boundsOf(route.points);
        return route;
    }

    Layout collect() {
        Layout layout{metrics_, rects_[0].width, rects_[0].height};
        layout.boxes.resize(diagram_.boxes.size());
        for (const std::uint32_t at : std::span(tree_.order).subspan(1)) {
            const std::uint32_t parent = cell(at).parent;
            const Point corner = levelOrigin(parent) + insides_[parent]->layout.items[cell(at).row];
            rects_[at].x = corner.x;
            rects_[at].y = corner.y;
            if (cell(at).box) {
                layout.boxes[cell(at).box.index] = placeBox(at);
            }
        }
        for (std::size_t edge = 0; edge < diagram_.edges.size(); ++edge) {
            layout.routes.push_back(routeOf(edge));
        }
        return layout;
    }

    const Diagram& diagram_;
    Metrics metrics_;
    const Engine& engine_;
    Cells tree_;
    std::vector<Rect> rects_;
    std::vector<std::unique_ptr<Inside>> insides_;
    /// Of each cell in reading order.
    std::vector<std::uint32_t> positions_;
    std::vector<std::vector<Piece>> pieces_;
};

} // namespace

Rect Layout::rowRect(Place place) const {
    const Rect text = (*this)[place.box].text;
    return {text.x, text.y + Metrics::topPadding + static_cast<int>(place.row) * metrics.rowHeight, text.width,
            metrics.rowHeight};
}

Layout layOut(const Diagram& diagram, const Metrics& metrics, const Engine& engine) {
    return Nester(diagram, metrics, engine).run();
}

} // namespace phiscope::graph
