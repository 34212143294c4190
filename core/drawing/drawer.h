#pragma once

#include "core/drawing/lighting.h"
#include "core/drawing/shapes.h"
#include "core/graph/rows.h"

namespace phiscope::drawing {

/// Gives the shapes of each part of a picture at one moment, in the picture's coordinates. It is asked part by part,
/// so that a painter pays only for what is in sight. It refers to its arguments and is cheap to make.
///
/// From the bottom up lie the frames, the edges, each box's card, rows and outline, and the marks.
class Drawer {
public:
    Drawer(const graph::Picture& picture, const Moment& moment, const Lighting& lighting)
        : picture_(picture), moment_(moment), lighting_(lighting) {}

    graph::Life lifeOf(graph::Place place) const;
    bool isPresent(const graph::Edge& edge) const;
    /// Empty for a row of the IR when the moment has no translation.
    text::StyledText textOf(graph::Place place) const;
    std::optional<Area> foldMarkOf(graph::Place place) const;

    Shapes frame(graph::BoxId id) const;
    /// Only what is within `area` comes out true.
    Shapes edge(std::size_t index, const Area& area) const;
    /// What lies under a box's text; for a frame, under its title.
    Shapes card(graph::BoxId id) const;
    Shapes row(graph::Place place) const;
    Shapes outline(graph::BoxId id) const;
    /// The walk's answers and leaps.
    Shapes marks(const Area& area) const;

    Stroke strokeOf(const graph::Edge& edge) const;

private:
    bool changesWithSteps() const;
    /// Null unless the row is timed and has begun.
    const graph::Reading* readingOf(graph::Place place) const;
    Shapes interference(const graph::Edge& edge, const graph::Route& route) const;
    /// Plates under the parts of a compact line that the selection concerns.
    Shapes litParts(graph::Place place, const Text& line) const;
    Shapes badges(const Area& area) const;
    /// The rows that a badge must not hide.
    std::vector<Area> textWithin(const Area& area) const;
    Point hookOf(graph::BoxId box, const Lighting::Badge& badge) const;
    Area pillOf(graph::BoxId box, const Lighting::Badge& badge, std::span<const Area> taken) const;

    const graph::Picture& picture_;
    const Moment moment_;
    const Lighting& lighting_;
};

Role roleOf(graph::BoxKind kind);
Ink inkOf(graph::EdgeKind kind);
/// What marks a selection or the current step.
Role roleOf(Light light);

/// Where a line one pixel wide runs to pass through a point of the layout, and stay crisp.
Point onPixel(graph::Point point);

} // namespace phiscope::drawing
