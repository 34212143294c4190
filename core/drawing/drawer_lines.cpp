// The part of the drawer for edges and the walk's leaps.

#include "core/drawing/drawer.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace phiscope::drawing {
namespace {

using graph::EdgeKind;
using report::Palette;

constexpr double bendRadius = 6;
constexpr double arrowLength = 6;

double distance(Point a, Point b) {
    return std::hypot(a.x - b.x, a.y - b.y);
}

/// The point a bend's radius from a corner, towards a neighbour.
Point towards(Point corner, Point neighbour, double radius) {
    return corner + (neighbour - corner) * (radius / distance(corner, neighbour));
}

bool isSlanted(Point a, Point b) {
    return a.x != b.x && a.y != b.y;
}

Path arrow(Point tip, Point direction, double halfWidth, Ink ink) {
    const Point base = tip - direction * arrowLength;
    const Point side = Point{-direction.y, direction.x} * halfWidth;
    Path path = polygon({tip, base + side, base - side});
    path.fill = ink;
    return path;
}

/// Dashing a line far beyond the screen takes long, so it is pressed into the area. It still looks the same there.
std::vector<Point> pressedInto(const Area& area, const std::vector<graph::Point>& route) {
    std::vector<Point> points;
    for (std::size_t at = 0; at < route.size(); ++at) {
        const Point point = onPixel(route[at]);
        const bool endsCurve = at > 0 && isSlanted(onPixel(route[at - 1]), point);
        const bool startsCurve = at + 1 < route.size() && isSlanted(point, onPixel(route[at + 1]));
        const Point pressed{std::clamp(point.x, area.left, area.right), std::clamp(point.y, area.top, area.bottom)};
        points.push_back(endsCurve || startsCurve ? point : pressed);
    }
    // The line ends inside its arrow, whose tip stays sharp.
    points.back().y -= 2;
    points.erase(std::unique(points.begin(), points.end()), points.end());
    return points;
}

/// Corners are rounded, and a slanted piece is a curve.
Path pathThrough(const std::vector<Point>& points) {
    Path path{.start = points.front()};
    for (std::size_t at = 1; at < points.size(); ++at) {
        const Point from = points[at - 1];
        const Point to = points[at];
        if (isSlanted(from, to)) {
            const double middle = (from.y + to.y) / 2;
            path.segments.push_back({to, {{from.x, middle}, {to.x, middle}}});
        } else if (at + 1 == points.size() || isSlanted(to, points[at + 1])) {
            path.segments.push_back({to});
        } else {
            const Point next = points[at + 1];
            const double radius = std::min({bendRadius, distance(from, to) / 2, distance(to, next) / 2});
            path.segments.push_back({towards(to, from, radius)});
            path.segments.push_back({towards(to, next, radius), {to}});
        }
    }
    return path;
}

/// Arrows along a long run upwards show which way it goes when neither end is in sight.
void addArrowsUpwards(Shapes& shapes, const graph::Route& route, const Area& area, double halfWidth, Ink ink) {
    constexpr int longRun = 120;
    for (std::size_t at = 1; at < route.points.size(); ++at) {
        const graph::Point from = route.points[at - 1];
        const graph::Point to = route.points[at];
        if (from.x != to.x) {
            continue;
        }
        const int top = std::max(to.y + longRun / 4, static_cast<int>(area.top));
        const int bottom = std::min(from.y - longRun / 4, static_cast<int>(area.bottom));
        for (int y = (top / longRun + 1) * longRun; y < bottom; y += longRun) {
            shapes.emplace_back(arrow(onPixel({to.x, y}), {0, -1}, halfWidth, ink));
        }
    }
}

void addLeap(Shapes& shapes, const graph::Layout& layout, const Lighting::Leap& leap) {
    const Area from = Area::of(layout[leap.from].text);
    const Area to = Area::of(layout[leap.to].text);
    const Point start{from.left, from.top + 9};
    const Point end{to.left, to.bottom - 9};
    const double side = std::min(start.x, end.x) - std::min(24 + std::abs(start.y - end.y) / 6, 90.0);
    const Stroke stroke =
        leap.isOpen ? Stroke{{&Palette::step}, 2.6, Dash::Dotted} : Stroke{{&Palette::step, 0.6}, 2, Dash::Dotted};
    const Segment curve{end - Point{arrowLength - 1, 0}, {{side, start.y}, {side, end.y}}};
    shapes.emplace_back(Path{.start = start, .segments = {curve}, .stroke = stroke});
    shapes.emplace_back(arrow(end, {1, 0}, 4, stroke.ink));
}

} // namespace

Point onPixel(graph::Point point) {
    return {point.x + 0.5, point.y - 0.5};
}

Ink inkOf(EdgeKind kind) {
    switch (kind) {
    case EdgeKind::Break: return {&Palette::magenta, 0.8};
    case EdgeKind::Fault:
    case EdgeKind::Claim: return {&Palette::error};
    case EdgeKind::Continue:
    case EdgeKind::Back: return {&Palette::blue, 0.8};
    case EdgeKind::Interference: return {&Palette::teal, 0.8};
    default: return {&Palette::line};
    }
}

Stroke Drawer::strokeOf(const graph::Edge& edge) const {
    const Light light = lighting_.of(edge);
    if (edge.kind == EdgeKind::Fault || edge.kind == EdgeKind::Claim) {
        const Dash dash = edge.kind == EdgeKind::Claim ? Dash::Dashed : Dash::Solid;
        return {inkOf(edge.kind), light == Light::None ? 2 : 2.8, dash};
    }
    const bool isNeverTaken = !edge.isTaken() || picture_.diagram[edge.from].isUnreachable;
    const Dash dash = isNeverTaken ? Dash::Dotted : Dash::Solid;
    switch (light) {
    case Light::Step: return {{&Palette::step}, 3.2, dash};
    case Light::Selected: return {{&Palette::accent}, 2, dash};
    case Light::Related:
    case Light::Walked: return {{&Palette::step, 0.6}, 2, dash};
    case Light::None: break;
    }
    const Ink ink = inkOf(lighting_.hidesKinds() ? EdgeKind::Flow : edge.kind);
    Stroke stroke = edge.isOfDominatorTree ? Stroke{{&Palette::teal}, 2.4, dash} : Stroke{ink, 1.1, dash};
    if (!isPresent(edge)) {
        stroke.ink = {&Palette::line, 0.55};
    }
    return stroke;
}

/// It fades while either of its ends is set aside.
Shapes Drawer::interference(const graph::Edge& edge, const graph::Route& route) const {
    if (!isPresent(edge)) {
        return {};
    }
    const bool isWhole = lifeOf({edge.from, 0}) == graph::Life::Present && lifeOf({edge.to, 0}) == graph::Life::Present;
    Stroke stroke = isWhole ? Stroke{inkOf(edge.kind), 1.2} : Stroke{{&Palette::line, 0.4}, 1, Dash::Dotted};
    if (lighting_.of(edge.from) == Light::Step || lighting_.of(edge.to) == Light::Step) {
        const bool isOtherThere =
            lifeOf({lighting_.of(edge.from) == Light::Step ? edge.to : edge.from, 0}) == graph::Life::Present;
        stroke = isOtherThere ? Stroke{{&Palette::step}, 2} : stroke;
    }
    return {
        Path{.start = onPixel(route.points.front()), .segments = {{onPixel(route.points.back())}}, .stroke = stroke}};
}

Shapes Drawer::edge(std::size_t index, const Area& area) const {
    const graph::Edge& shown = picture_.diagram.edges[index];
    const graph::Route& route = picture_.layout.routes[index];
    if (shown.kind == EdgeKind::Interference) {
        return interference(shown, route);
    }
    const Stroke stroke = strokeOf(shown);
    const double halfWidth = 2.2 + stroke.width * 0.7;
    Path line = pathThrough(pressedInto(area, route.points));
    line.stroke = stroke;
    Shapes shapes{std::move(line), arrow(onPixel(route.points.back()) + Point{0, 1}, {0, 1}, halfWidth, stroke.ink)};
    if (shown.kind == EdgeKind::Back) {
        addArrowsUpwards(shapes, route, area, halfWidth, stroke.ink);
    }
    return shapes;
}

Shapes Drawer::marks(const Area& area) const {
    Shapes shapes;
    for (const Lighting::Leap& leap : lighting_.leaps()) {
        addLeap(shapes, picture_.layout, leap);
    }
    std::ranges::move(badges(area), std::back_inserter(shapes));
    return shapes;
}

} // namespace phiscope::drawing
