#include "views/graph/artist.h"

#include "views/common/workspace.h"

#include <QPainter>

namespace phiscope::views {

using graph::BoxId;
using graph::Place;

QFont graphFont() {
    QFont font = codeFont();
    font.setPixelSize(qRound(QFontInfo(font).pixelSize() * 0.92));
    return font;
}

graph::Metrics graphMetrics() {
    const QFontMetricsF metrics(graphFont());
    return {metrics.horizontalAdvance(u'0'), qRound(metrics.height()) + 1};
}

Artist::Artist(const Workspace& workspace, graph::Picture picture, const std::optional<drawing::AskedEdge>& asked)
    : workspace_(workspace), picture_(std::move(picture)), text_(workspace, graphFont()),
      lighting_(picture_, moment(), asked) {}

drawing::Moment Artist::moment() const {
    drawing::Moment now{
        .selection = workspace_.selection(), .relatives = workspace_.relatives().all(), .run = workspace_.runPath()};
    if (workspace_.hasTranslation()) {
        now.translation = &workspace_.translation();
        now.lifetimes = &workspace_.lifetimes();
        now.links = &workspace_.links();
    }
    return now;
}

void Artist::relight(const std::optional<drawing::AskedEdge>& asked) {
    lighting_ = Lighting(picture_, moment(), asked);
}

text::Ref Artist::mentionAt(Place place, qreal x) const {
    return text_.refAt(textOf(place), x - picture_.layout.rowRect(place).x - graph::Metrics::sidePadding);
}

QRectF Artist::foldMarkOf(Place place) const {
    const std::optional<drawing::Area> mark = drawer().foldMarkOf(place);
    return mark ? toRect(*mark) : QRectF();
}

void Artist::paint(QPainter& painter, const drawing::Shapes& shapes) const {
    paintShapes(painter, shapes, workspace_.palette(), text_);
}

void Artist::paintFrame(QPainter& painter, BoxId id) const {
    paint(painter, drawer().frame(id));
}

void Artist::paintBox(QPainter& painter, BoxId id, const QRectF& exposed) const {
    const drawing::Drawer shapes = drawer();
    const graph::Layout& layout = picture_.layout;
    paint(painter, shapes.card(id));
    // A block may have thousands of rows.
    const qreal rowsAbove = (exposed.top() - layout[id].text.y) / layout.metrics.rowHeight;
    for (Place place{id, static_cast<std::uint32_t>(std::max(rowsAbove - 1, 0.0))};
         place.row < picture_.diagram[id].rows.size() && layout.rowRect(place).y < exposed.bottom(); ++place.row) {
        paint(painter, shapes.row(place));
    }
    paint(painter, shapes.outline(id));
}

void Artist::paintEdge(QPainter& painter, std::size_t edge, const QRectF& area) const {
    paint(painter, drawer().edge(edge, toArea(area)));
}

void Artist::paintMarks(QPainter& painter, const QRectF& exposed) const {
    paint(painter, drawer().marks(toArea(exposed)));
}

drawing::Ink Artist::overviewInkOf(BoxId id, Overview overview) const {
    const graph::Box& box = picture_.diagram[id];
    if (box.isFaulty) {
        return {&report::Palette::error};
    }
    if (overview == Overview::Live && lighting_.of(id) != Light::None) {
        return {drawing::roleOf(lighting_.of(id))};
    }
    const bool isThere = overview == Overview::Timeless || isPresent(Place{id, 0});
    const bool isPlain = box.kind == graph::BoxKind::Block || box.kind == graph::BoxKind::Value;
    return {isPlain ? &report::Palette::muted : drawing::roleOf(box.kind), isThere ? 0.8 : 0.35};
}

void Artist::paintOverview(QPainter& painter, const QRectF& area, Overview overview) const {
    const auto colourOf = [&](const drawing::Ink& ink) { return toColor(ink.in(workspace_.palette())); };
    const QTransform scale = painter.transform();
    const auto isWorthDrawing = [&](const QRectF& rect) {
        return rect.intersects(area) && (rect.width() * scale.m11() >= 2 || rect.height() * scale.m22() >= 2);
    };
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (std::size_t at = 0; at < picture_.layout.routes.size(); ++at) {
        const graph::Route& route = picture_.layout.routes[at];
        if (isWorthDrawing(toRect(route.bounds)) && route.bounds.height * scale.m22() >= 1) {
            const graph::Edge& edge = picture_.diagram.edges[at];
            const drawing::Ink quiet{drawing::inkOf(lighting_.hidesKinds() ? graph::EdgeKind::Flow : edge.kind).role,
                                     0.8};
            painter.setPen(QPen(colourOf(overview == Overview::Live ? drawer().strokeOf(edge).ink : quiet), 0));
            QPolygonF line;
            for (const graph::Point point : route.points) {
                line << toPoint(drawing::onPixel(point));
            }
            painter.drawPolyline(line);
        }
    }
    painter.setBrush(Qt::NoBrush);
    const QSizeF onePixel(1 / scale.m11(), 1 / scale.m22());
    for (BoxId id(0); id.index < picture_.diagram.boxes.size(); ++id.index) {
        const graph::Box& box = picture_.diagram[id];
        const QRectF rect = toRect(picture_.layout[id].bounds);
        if (box.isFrame() && isWorthDrawing(rect)) {
            painter.setPen(QPen(colourOf({drawing::roleOf(box.kind), 0.6}), 0));
            painter.drawRect(rect);
        } else if (!box.holdsBoxes() && box.kind != graph::BoxKind::Label && rect.intersects(area)) {
            painter.fillRect(QRectF(rect.topLeft(), rect.size().expandedTo(onePixel)),
                             colourOf(overviewInkOf(id, overview)));
        }
    }
}

} // namespace phiscope::views
