#pragma once

#include <QCoreApplication>
#include <QRectF>

class QPainter;
class QWidget;

namespace phiscope::views {
class Artist;
class SourcePane;
class Workspace;
} // namespace phiscope::views

namespace phiscope::app {

/// Paints the parts of a slide, each of the workspace's current step. It remembers what the last slide showed, so that
/// the next moves as little as it can.
class SlidePainter {
    Q_DECLARE_TR_FUNCTIONS(SlidePainter)

public:
    static constexpr QSize size{1280, 720};

    explicit SlidePainter(const views::Workspace& workspace) : workspace_(workspace) {}

    /// Clears the slide and writes the step's sentence. Each of the next takes a part of the room that is left.
    void begin(QPainter& painter);
    /// A column at the left, with the source and under it the state that the step shows.
    void addSourceAndState(QPainter& painter, views::SourcePane& source);
    // These take all the rest.
    void addGraph(QPainter& painter, const views::Artist& artist);
    void addWidget(QPainter& painter, QWidget& widget) const;

private:
    void paintSource(QPainter& painter, views::SourcePane& source, const QRectF& area);

    const views::Workspace& workspace_;
    QRectF room_;
    /// The point of the graph that is in the middle of its room.
    QPointF centre_;
    int firstLine_ = 1;
};

} // namespace phiscope::app
