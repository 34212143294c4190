#include "views/graph/still_graph.h"

#include "views/common/workspace.h"
#include "views/graph/artist.h"

#include <QPainter>

namespace phiscope::views {
namespace {

constexpr int stillMargin = 14;

} // namespace

StillGraph::StillGraph(const Workspace& workspace, graph::Picture picture)
    : picture_(std::move(picture)), translated_(workspace.translated()), step_(workspace.step()),
      selection_(workspace.selection()),
      relatives_(workspace.relatives().all().begin(), workspace.relatives().all().end()),
      run_(workspace.runPath().begin(), workspace.runPath().end()), scheme_(workspace.scheme()), font_(graphFont()) {
    QSize caption(0, 0);
    if (!picture_.diagram.caption.empty()) {
        caption = QFontMetrics(font_).size(0, toQString(picture_.diagram.caption)) + QSize(0, stillMargin);
    }
    size_ = QSize(std::max(picture_.layout.width, caption.width()), picture_.layout.height + caption.height())
                .grownBy({stillMargin, stillMargin, stillMargin, stillMargin});
}

QPoint StillGraph::origin() const {
    return {(size_.width() - picture_.layout.width) / 2, stillMargin};
}

void StillGraph::paint(QPainter& painter, const QRectF& area) const {
    const report::Palette& palette = report::palette(scheme_);
    painter.save();
    painter.fillRect(area & QRect({}, size_), toColor(palette.base));
    painter.setFont(font_);
    painter.setPen(toColor(palette.muted));
    painter.drawText(QRect({}, size_ - QSize(0, stillMargin)), Qt::AlignHCenter | Qt::AlignBottom,
                     toQString(picture_.diagram.caption));
    painter.translate(origin());
    painter.setRenderHint(QPainter::Antialiasing);

    drawing::Moment moment{.selection = selection_, .relatives = relatives_, .run = run_};
    std::optional<Translation> atStep;
    if (translated_) {
        // The window moves the IR of its own translation.
        const Translation& shown = translated_->translation;
        atStep = Translation{shown.spirv, shown.tree, translated_->irAt(step_), shown.history, step_};
        moment.translation = &*atStep;
        moment.lifetimes = &translated_->lifetimes;
        moment.links = &translated_->links;
    }
    paintPicture(painter, moment, area.translated(-origin()));
    painter.restore();
}

void StillGraph::paintPicture(QPainter& painter, const drawing::Moment& moment, const QRectF& area) const {
    // The painter of text takes its colours from a workspace, and the window's belongs to the window's thread.
    Workspace colours;
    colours.setScheme(scheme_);
    const StyledPainter text(colours, font_);
    const auto draw = [&](const drawing::Shapes& shapes) { paintShapes(painter, shapes, colours.palette(), text); };
    const auto isInArea = [&](const graph::Rect& rect) { return toRect(rect).intersects(area); };

    const Lighting lighting(picture_, moment);
    const drawing::Drawer drawer(picture_, moment, lighting);
    const graph::Diagram& diagram = picture_.diagram;
    const graph::Layout& layout = picture_.layout;
    for (graph::BoxId id(0); id.index < diagram.boxes.size(); ++id.index) {
        if (diagram[id].isFrame() && isInArea(layout[id].bounds)) {
            draw(drawer.frame(id));
        }
    }
    for (std::size_t at = 0; at < diagram.edges.size(); ++at) {
        if (isInArea(layout.routes[at].bounds)) {
            draw(drawer.edge(at, toArea(area).inset(-stillMargin, -stillMargin)));
        }
    }
    for (graph::BoxId id(0); id.index < diagram.boxes.size(); ++id.index) {
        if (!isInArea(layout[id].text)) {
            continue;
        }
        draw(drawer.card(id));
        for (graph::Place place{id, 0}; place.row < diagram[id].rows.size(); ++place.row) {
            if (isInArea(layout.rowRect(place))) {
                draw(drawer.row(place));
            }
        }
        draw(drawer.outline(id));
    }
    draw(drawer.marks(toArea(area)));
}

} // namespace phiscope::views
