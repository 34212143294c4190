#pragma once

#include "core/drawing/moment.h"
#include "core/graph/picture.h"
#include "core/palette/palette.h"

#include <QFont>
#include <QRectF>
#include <QSize>

class QPainter;

namespace phiscope::views {

class Workspace;
struct Translated;

/// A whole graph with its caption, as the window has it at one moment. Any thread may paint it, however the window
/// goes on.
class StillGraph {
public:
    StillGraph(const Workspace& workspace, graph::Picture picture);

    QSize size() const { return size_; }
    /// Where the picture's own coordinates start.
    QPoint origin() const;
    /// Leaves out what lies outside `area`.
    void paint(QPainter& painter, const QRectF& area) const;

private:
    void paintPicture(QPainter& painter, const drawing::Moment& moment, const QRectF& area) const;

    graph::Picture picture_;
    std::shared_ptr<const Translated> translated_;
    trace::StepId step_;
    text::Ref selection_;
    std::vector<text::Ref> relatives_;
    std::vector<drawing::RunEdge> run_;
    report::Scheme scheme_;
    QFont font_;
    QSize size_;
};

} // namespace phiscope::views
