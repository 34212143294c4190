#include "core/graph/navigation.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace phiscope::graph {
namespace {

/// How far apart two ranges are. Zero if they meet.
double gapBetween(int first, int firstEnd, int second, int secondEnd) {
    return std::max({0, second - firstEnd, first - secondEnd});
}

double distanceTo(Point point, Point from, Point to) {
    const double dx = to.x - from.x;
    const double dy = to.y - from.y;
    const double along =
        std::clamp(((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy), 0.0, 1.0);
    return std::hypot(from.x + along * dx - point.x, from.y + along * dy - point.y);
}

std::uint32_t lastRowOf(const Box& box) {
    return static_cast<std::uint32_t>(box.rows.size() - 1);
}

Place rowAtHeight(const Picture& picture, BoxId box, int y) {
    const int row = (y - picture.layout.rowRect({box, 0}).y) / picture.layout.metrics.rowHeight;
    return {box, std::min(static_cast<std::uint32_t>(std::max(row, 0)), lastRowOf(picture.diagram[box]))};
}

bool isStop(const Box& box) {
    return box.kind != BoxKind::Group && box.kind != BoxKind::Label && box.kind != BoxKind::More;
}

/// The index for which `cost` is least, unless it is infinite for all.
template <typename Cost>
std::optional<std::size_t> cheapest(std::size_t count, Cost cost) {
    std::optional<std::size_t> best;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t at = 0; at < count; ++at) {
        if (const double own = cost(at); own < least) {
            least = own;
            best = at;
        }
    }
    return best;
}

constexpr double never = std::numeric_limits<double>::infinity();

Place alongEdge(const Picture& picture, BoxId from, bool isDown) {
    const Diagram& diagram = picture.diagram;
    const auto farEnd = [&](std::size_t at) { return isDown ? diagram.edges[at].to : diagram.edges[at].from; };
    const auto edge = cheapest(diagram.edges.size(), [&](std::size_t at) {
        const Edge& own = diagram.edges[at];
        if ((isDown ? own.from : own.to) != from || !own.isTaken()) {
            return never;
        }
        // A back edge is taken only where there is no other.
        const auto count = static_cast<double>(diagram.boxes.size());
        return std::abs(static_cast<double>(farEnd(at).index) - from.index) + (own.kind == EdgeKind::Back ? count : 0);
    });
    if (!edge) {
        return {};
    }
    const Box& box = diagram[farEnd(*edge)];
    return {farEnd(*edge), isDown || box.kind != BoxKind::Block ? 0 : lastRowOf(box)};
}

Place beside(const Picture& picture, Place from, bool isRight) {
    const Rect own = picture.layout.rowRect(from);
    const auto box = cheapest(picture.diagram.boxes.size(), [&](std::size_t at) {
        const Rect other = picture.layout.boxes[at].text;
        if (!isStop(picture.diagram.boxes[at]) || (isRight ? other.x < own.right() : other.right() > own.x)) {
            return never;
        }
        return gapBetween(own.x, own.right(), other.x, other.right()) +
               8 * gapBetween(own.y, own.bottom(), other.y, other.bottom());
    });
    return box ? rowAtHeight(picture, BoxId(*box), own.centre().y) : Place();
}

} // namespace

Place placeAt(const Picture& picture, Point point) {
    const auto& boxes = picture.layout.boxes;
    for (std::size_t at = 0; at < boxes.size(); ++at) {
        if (boxes[at].text.overlaps({point.x, point.y, 1, 1}) && picture.diagram.boxes[at].kind != BoxKind::Group) {
            return rowAtHeight(picture, BoxId(at), point.y);
        }
    }
    return {};
}

std::optional<std::size_t> edgeAt(const Picture& picture, Point point, int reach) {
    const Rect around{point.x - reach, point.y - reach, 2 * reach, 2 * reach};
    return cheapest(picture.layout.routes.size(), [&](std::size_t at) {
        const Route& route = picture.layout.routes[at];
        double least = never;
        for (std::size_t piece = 1; piece < route.points.size() && route.bounds.overlaps(around); ++piece) {
            least = std::min(least, distanceTo(point, route.points[piece - 1], route.points[piece]));
        }
        return least <= reach ? least : never;
    });
}

Place placeNear(const Picture& picture, Point point) {
    const auto box = cheapest(picture.diagram.boxes.size(), [&](std::size_t at) {
        const Rect rect = picture.layout.boxes[at].text;
        return !isStop(picture.diagram.boxes[at]) ? never
                                                  : gapBetween(point.x, point.x, rect.x, rect.right()) +
                                                        gapBetween(point.y, point.y, rect.y, rect.bottom());
    });
    return box ? rowAtHeight(picture, BoxId(*box), point.y) : Place();
}

Place neighbourOf(const Picture& picture, Place from, Heading heading) {
    if (heading == Heading::Left || heading == Heading::Right) {
        return beside(picture, from, heading == Heading::Right);
    }
    const Box& box = picture.diagram[from.box];
    const bool isDown = heading == Heading::Down;
    if (box.isFrame()) {
        const auto first = std::find_if(picture.diagram.boxes.begin() + from.box.index + 1, picture.diagram.boxes.end(),
                                        [](const Box& inner) { return isStop(inner); });
        const BoxId inside(static_cast<std::size_t>(first - picture.diagram.boxes.begin()));
        return isDown ? Place{inside, 0} : alongEdge(picture, inside, false);
    }
    if (box.kind == BoxKind::Block && from.row != (isDown ? lastRowOf(box) : 0)) {
        return {from.box, isDown ? from.row + 1 : from.row - 1};
    }
    return alongEdge(picture, from.box, isDown);
}

Place frameAround(const Picture& picture, BoxId box) {
    do {
        box = picture.diagram[box].parent;
    } while (box && !picture.diagram[box].isFrame());
    return {box, 0};
}

Place startOf(const Picture& picture) {
    const Diagram& diagram = picture.diagram;
    const auto isFaultyBlock = [](const Box& box) { return box.isFaulty && box.kind == BoxKind::Block; };
    if (const auto box = std::ranges::find_if(diagram.boxes, isFaultyBlock); box != diagram.boxes.end()) {
        return {BoxId(static_cast<std::size_t>(box - diagram.boxes.begin())),
                static_cast<std::uint32_t>(std::ranges::find(box->rows, true, &Row::isFaulty) - box->rows.begin())};
    }
    if (diagram.isDataFlow) {
        const Place centre = diagram.omitted > 0 ? diagram.placeOf(picture.request.neighbourhood.centre) : Place();
        return centre.box ? centre : placeNear(picture, {picture.layout.width / 2, 0});
    }
    // A phi makes sense at first sight only with its sources in view, or under a loop's title.
    constexpr int farthestSource = 400;
    std::vector<bool> isJoin(diagram.boxes.size());
    std::vector<bool> hasFarSource(diagram.boxes.size());
    for (std::size_t at = 0; at < diagram.edges.size(); ++at) {
        const Edge& edge = diagram.edges[at];
        const Rect& bounds = picture.layout.routes[at].bounds;
        if (edge.label && diagram[edge.label].rows.back().kind == RowKind::PhiSource) {
            isJoin[edge.to.index] = true;
        }
        if (edge.kind != EdgeKind::Back && std::max(bounds.width, bounds.height) > farthestSource) {
            hasFarSource[edge.to.index] = true;
        }
    }
    const auto join = cheapest(diagram.boxes.size(), [&](std::size_t at) {
        return isJoin[at] ? static_cast<double>(at + (hasFarSource[at] ? diagram.boxes.size() : 0)) : never;
    });
    const auto first = std::ranges::find_if(diagram.boxes, isStop);
    return {join                           ? BoxId(*join)
            : first != diagram.boxes.end() ? BoxId(static_cast<std::size_t>(first - diagram.boxes.begin()))
                                           : BoxId(),
            0};
}

} // namespace phiscope::graph
