#pragma once

#include "core/graph/geometry.h"
#include "core/palette/palette.h"

#include <optional>
#include <variant>
#include <vector>

// A display list: what a graph looks like, in terms that the window and SVG can both paint with no decision left.

namespace phiscope::drawing {

struct Point {
    double x = 0;
    double y = 0;

    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
    friend bool operator==(Point, Point) = default;
};

struct Area {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;

    static Area of(const graph::Rect& rect);

    double width() const { return right - left; }
    double height() const { return bottom - top; }
    Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
    Area inset(double across, double down) const { return {left + across, top + down, right - across, bottom - down}; }
    bool overlaps(const Area& other) const {
        return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
    }
};

using Role = report::Rgb report::Palette::*;

/// A colour in any scheme: so much of one role, on another. It is opaque, since tints on each other add up to grey.
struct Ink {
    Role role = &report::Palette::line;
    double amount = 1;
    Role ground = &report::Palette::base;

    report::Rgb in(const report::Palette& palette) const;
};

enum class Dash : std::uint8_t { Solid, Dashed, Dotted };

struct Stroke {
    Ink ink;
    double width = 1;
    Dash dash = Dash::Solid;

    /// The lengths of a dash and of the gap after it, in pixels. Empty for a solid line.
    std::vector<double> dashes() const;
};

/// A rectangle, perhaps with round corners.
struct Plate {
    Area area;
    double radius = 0;
    std::optional<Ink> fill;
    std::optional<Stroke> stroke;
};

struct Segment {
    Point to;
    /// None for a straight line, one for a quadratic curve and two for a cubic one.
    std::vector<Point> controls;
};

struct Path {
    Point start;
    std::vector<Segment> segments;
    bool isClosed = false;
    std::optional<Ink> fill;
    std::optional<Stroke> stroke;
};

/// One line, from the left of its area and at its middle height. The painter cuts it short if it is too long.
struct Text {
    Area area;
    text::StyledText line;
    double opacity = 1;
    bool isStruck = false;
};

using Shape = std::variant<Plate, Path, Text>;
/// From the bottom up.
using Shapes = std::vector<Shape>;

Path polygon(const std::vector<Point>& corners);

} // namespace phiscope::drawing
