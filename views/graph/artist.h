#pragma once

#include "core/drawing/drawer.h"
#include "views/graph/shape_painter.h"

namespace phiscope::views {

using drawing::Light;
using drawing::Lighting;

inline QRectF toRect(const graph::Rect& rect) {
    return toRect(drawing::Area::of(rect));
}

QFont graphFont();
graph::Metrics graphMetrics();

/// Paints the parts of one picture as they are at the workspace's step, in the picture's own coordinates.
class Artist {
public:
    /// Whether an overview shows the selection and the current step, or only what holds for the whole stage.
    enum class Overview : std::uint8_t { Live, Timeless };

    Artist(const Workspace& workspace, graph::Picture picture, const std::optional<drawing::AskedEdge>& asked);
    Artist(const Artist&) = delete;
    Artist& operator=(const Artist&) = delete;

    const graph::Picture& picture() const { return picture_; }
    const Lighting& lighting() const { return lighting_; }
    /// After the step, the selection or the question changed.
    void relight(const std::optional<drawing::AskedEdge>& asked);

    /// Whether a row is drawn, if only struck through.
    bool isMade(graph::Place place) const { return drawer().lifeOf(place) != graph::Life::Unmade; }
    bool isPresent(graph::Place place) const { return drawer().lifeOf(place) == graph::Life::Present; }
    bool isPresent(const graph::Edge& edge) const { return drawer().isPresent(edge); }
    text::StyledText textOf(graph::Place place) const { return drawer().textOf(place); }
    /// What the name at an x within a row refers to.
    text::Ref mentionAt(graph::Place place, qreal x) const;
    QRectF foldMarkOf(graph::Place place) const;

    void paintFrame(QPainter& painter, graph::BoxId box) const;
    /// A box's text and the card under it; for a frame, its title.
    void paintBox(QPainter& painter, graph::BoxId box, const QRectF& exposed) const;
    void paintEdge(QPainter& painter, std::size_t edge, const QRectF& area) const;
    /// The walk's answers and leaps, which lie over everything else.
    void paintMarks(QPainter& painter, const QRectF& exposed) const;
    /// All that lies in an area, as bare shapes, for when text would be too small to read.
    void paintOverview(QPainter& painter, const QRectF& area, Overview overview) const;

private:
    drawing::Moment moment() const;
    drawing::Drawer drawer() const { return {picture_, moment(), lighting_}; }
    void paint(QPainter& painter, const drawing::Shapes& shapes) const;
    drawing::Ink overviewInkOf(graph::BoxId box, Overview overview) const;

    const Workspace& workspace_;
    const graph::Picture picture_;
    const StyledPainter text_;
    Lighting lighting_;
};

} // namespace phiscope::views
