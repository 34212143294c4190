#pragma once

#include "core/graph/diagram.h"
#include "core/graph/geometry.h"
#include "core/graph/graphviz.h"

namespace phiscope::graph {

/// The cell of the fixed-width font that rows are drawn in, and the room around them.
struct Metrics {
    double characterWidth = 7;
    int rowHeight = 15;

    static constexpr int sidePadding = 7;
    static constexpr int topPadding = 2;

    friend bool operator==(Metrics, Metrics) = default;
};

struct PlacedBox {
    Rect bounds;
    /// Where its rows are. A frame's title sits on its upper border; for other boxes this is `bounds`.
    Rect text;
};

struct Route {
    /// From the source's bottom to the target's top. A slanted piece is drawn as a curve.
    std::vector<Point> points;
    Rect bounds;
};

/// Boxes and routes have the indices of the diagram's boxes and edges.
struct Layout {
    Metrics metrics;
    int width = 0;
    int height = 0;
    std::vector<PlacedBox> boxes;
    std::vector<Route> routes;

    const PlacedBox& operator[](BoxId id) const { return boxes[id.index]; }
    Rect rowRect(Place place) const;
};

/// Lays out each box that holds others alone, innermost first, and places it as one node in its parent.
Layout layOut(const Diagram& diagram, const Metrics& metrics, const Engine& engine);

} // namespace phiscope::graph
