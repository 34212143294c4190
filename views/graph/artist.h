#pragma once

#include "views/common/styled_painter.h"
#include "views/graph/lighting.h"

#include <QPainterPath>

namespace phiscope::views {

inline QRectF toRect(const graph::Rect& rect) {
    return {static_cast<qreal>(rect.x), static_cast<qreal>(rect.y), static_cast<qreal>(rect.width),
            static_cast<qreal>(rect.height)};
}

QFont graphFont();
graph::Metrics graphMetrics();

/// Draws the parts of one picture as they are at the workspace's step, in the picture's own coordinates.
class Artist {
public:
    /// Whether an overview shows the selection and the current step, or only what holds for the whole stage.
    enum class Overview : std::uint8_t { Live, Timeless };

    Artist(const Workspace& workspace, graph::Picture picture);
    Artist(const Artist&) = delete;
    Artist& operator=(const Artist&) = delete;

    const graph::Picture& picture() const { return picture_; }
    const Lighting& lighting() const { return lighting_; }
    /// After the step or the selection changed.
    void relight();

    /// Whether a row is drawn, if only struck through.
    bool isMade(graph::Place place) const { return lifeOf(place) != Life::Unmade; }
    bool isPresent(graph::Place place) const;
    bool isPresent(const graph::Edge& edge) const;
    text::StyledText textOf(graph::Place place) const;
    /// What the name at an x within a row refers to.
    text::Ref mentionAt(graph::Place place, qreal x) const;
    QRectF foldMarkOf(graph::Place place) const;

    void paintFrame(QPainter& painter, graph::BoxId box) const;
    /// A box's text and the card under it; for a frame, its title.
    void paintBox(QPainter& painter, graph::BoxId box, const QRectF& exposed) const;
    void paintEdge(QPainter& painter, std::size_t edge, const QPainterPath& path) const;
    /// The walk's answers and leaps, which lie over everything else.
    void paintMarks(QPainter& painter, const QRectF& exposed) const;
    /// Everything, for a picture that leaves the window.
    void paintWhole(QPainter& painter) const;
    /// All that lies in an area, as bare shapes, for when text would be too small to read.
    void paintOverview(QPainter& painter, const QRectF& area, Overview overview) const;

private:
    using Life = graph::Life;

    Life lifeOf(graph::Place place) const;
    QColor inkOf(graph::BoxKind kind) const;
    QColor inkOf(graph::EdgeKind kind) const;
    QPen penOf(const graph::Edge& edge) const;
    QColor fillOf(const graph::Box& box, Light light) const;
    void paintCard(QPainter& painter, graph::BoxId box, const QPainterPath& outline) const;
    void paintRow(QPainter& painter, graph::Place place) const;
    /// Under a box, on the edge that the answer goes back by.
    QRectF pillOf(graph::BoxId box, const Lighting::Badge& badge) const;
    void paintLeap(QPainter& painter, const Lighting::Leap& leap) const;

    const Workspace& workspace_;
    const graph::Picture picture_;
    const StyledPainter text_;
    Lighting lighting_;
};

/// The part of a route that matters within an area, with its corners rounded.
QPainterPath pathOf(const graph::Route& route, const QRectF& area);

} // namespace phiscope::views
