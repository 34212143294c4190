// The part of the artist for edges, the walk's marks and the overview.

#include "views/graph/artist.h"

#include "views/common/workspace.h"

#include <QPainter>

namespace phiscope::views {
namespace {

using graph::BoxId;
using graph::EdgeKind;

constexpr qreal bendRadius = 6;
constexpr qreal arrowLength = 6;

QPointF toPoint(graph::Point point) {
    return {point.x + 0.5, static_cast<qreal>(point.y) - 0.5};
}

/// The point a bend's radius from a corner, towards a neighbour.
QPointF towards(QPointF corner, QPointF neighbour, qreal radius) {
    return corner + (neighbour - corner) * (radius / QLineF(corner, neighbour).length());
}

bool isSlanted(QPointF a, QPointF b) {
    return a.x() != b.x() && a.y() != b.y();
}

void paintArrow(QPainter& painter, QPointF tip, QPointF direction, qreal halfWidth, const QColor& ink) {
    const QPointF base = tip - direction * arrowLength;
    const QPointF side = QPointF(-direction.y(), direction.x()) * halfWidth;
    painter.setPen(Qt::NoPen);
    painter.setBrush(ink);
    painter.drawPolygon(QPolygonF({tip, base + side, base - side}));
}

} // namespace

QPainterPath pathOf(const graph::Route& route, const QRectF& area) {
    // Dashing a line far beyond the screen takes long, so it is pressed into the area. It still looks the same there.
    std::vector<QPointF> points;
    for (std::size_t at = 0; at < route.points.size(); ++at) {
        const QPointF point = toPoint(route.points[at]);
        const bool isOnCurve = (at > 0 && isSlanted(toPoint(route.points[at - 1]), point)) ||
                               (at + 1 < route.points.size() && isSlanted(point, toPoint(route.points[at + 1])));
        const QPointF pressed(std::clamp(point.x(), area.left(), area.right()),
                              std::clamp(point.y(), area.top(), area.bottom()));
        points.push_back(isOnCurve ? point : pressed);
    }
    points.back().ry() -= 2;
    points.erase(std::unique(points.begin(), points.end()), points.end());
    QPainterPath path(points.front());
    for (std::size_t at = 1; at < points.size(); ++at) {
        const QPointF from = points[at - 1];
        const QPointF to = points[at];
        if (isSlanted(from, to)) {
            const qreal middle = (from.y() + to.y()) / 2;
            path.cubicTo({from.x(), middle}, {to.x(), middle}, to);
        } else if (at + 1 == points.size() || isSlanted(to, points[at + 1])) {
            path.lineTo(to);
        } else {
            const QPointF next = points[at + 1];
            const qreal radius = std::min({bendRadius, QLineF(from, to).length() / 2, QLineF(to, next).length() / 2});
            path.lineTo(towards(to, from, radius));
            path.quadTo(to, towards(to, next, radius));
        }
    }
    return path;
}

QColor Artist::inkOf(EdgeKind kind) const {
    const report::Palette& palette = workspace_.palette();
    switch (kind) {
    case EdgeKind::Break: return blend(palette.base, palette.orange, 0.8F);
    case EdgeKind::Fault:
    case EdgeKind::Claim: return toColor(palette.error);
    case EdgeKind::Continue:
    case EdgeKind::Back: return blend(palette.base, palette.blue, 0.8F);
    default: return toColor(palette.line);
    }
}

QPen Artist::penOf(const graph::Edge& edge) const {
    const report::Palette& palette = workspace_.palette();
    QPen pen(inkOf(edge.kind), 1.1, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
    if (edge.kind == EdgeKind::Structure || picture_.diagram[edge.from].isUnreachable) {
        pen.setDashPattern({1.5, 3});
    }
    if (edge.isOfDominatorTree) {
        pen.setColor(toColor(palette.teal));
        pen.setWidthF(2.4);
        if (!edge.isTaken()) {
            pen.setDashPattern({1.5, 1.5});
        }
    }
    const Light light = lighting_.of(edge);
    if (edge.kind == EdgeKind::Fault || edge.kind == EdgeKind::Claim) {
        pen.setWidthF(light == Light::None ? 2 : 2.8);
        pen.setStyle(edge.kind == EdgeKind::Claim ? Qt::DashLine : Qt::SolidLine);
    } else if (light != Light::None) {
        pen.setColor(light == Light::Selected ? toColor(palette.accent)
                                              : blend(palette.base, palette.step, light == Light::Step ? 1.0F : 0.6F));
        pen.setWidthF(light == Light::Step ? 3.2 : 2);
    } else if (!isPresent(edge)) {
        pen.setColor(blend(palette.base, palette.line, 0.16F));
    }
    return pen;
}

void Artist::paintEdge(QPainter& painter, std::size_t edge, const QPainterPath& path) const {
    constexpr int longRun = 120;
    const QPen pen = penOf(picture_.diagram.edges[edge]);
    const std::vector<graph::Point>& points = picture_.layout.routes[edge].points;
    const qreal halfWidth = 2.2 + pen.widthF() * 0.7;
    painter.strokePath(path, pen);
    paintArrow(painter, toPoint(points.back()) + QPointF(0, 1), {0, 1}, halfWidth, pen.color());
    // Arrows along a long run show which way it goes when neither end is in sight.
    const QRectF drawn = path.controlPointRect();
    for (std::size_t at = 1; at < points.size() && picture_.diagram.edges[edge].kind == EdgeKind::Back; ++at) {
        const int top = std::max(points[at].y + longRun / 4, static_cast<int>(drawn.top()));
        const int bottom = std::min(points[at - 1].y - longRun / 4, static_cast<int>(drawn.bottom()));
        for (int y = (top / longRun + 1) * longRun; y < bottom && points[at].x == points[at - 1].x; y += longRun) {
            paintArrow(painter, toPoint({points[at].x, y}), {0, -1}, halfWidth, pen.color());
        }
    }
}

void Artist::paintLeap(QPainter& painter, const Lighting::Leap& leap) const {
    const report::Palette& palette = workspace_.palette();
    const QRectF from = toRect(picture_.layout[leap.from].text);
    const QRectF to = toRect(picture_.layout[leap.to].text);
    const QPointF start(from.left(), from.top() + 9);
    const QPointF end(to.left(), to.bottom() - 9);
    const qreal side = std::min(start.x(), end.x()) - std::min(24 + std::abs(start.y() - end.y()) / 6, 90.0);
    QPainterPath path(start);
    path.cubicTo({side, start.y()}, {side, end.y()}, end - QPointF(arrowLength - 1, 0));
    const QColor ink = blend(palette.base, palette.step, leap.isOpen ? 1.0F : 0.6F);
    painter.strokePath(path, QPen(ink, leap.isOpen ? 2.6 : 2, Qt::DotLine, Qt::RoundCap));
    paintArrow(painter, end, {1, 0}, 4, ink);
}

QRectF Artist::pillOf(BoxId box, const Lighting::Badge& badge) const {
    constexpr qreal widest = 220;
    const graph::Rect card = picture_.layout[box].text;
    QPointF hook = toPoint({card.x + card.width / 2, card.bottom()});
    const auto edge = std::ranges::find_if(
        picture_.diagram.edges, [&](const graph::Edge& own) { return own.from == box && own.to == badge.asker; });
    if (edge != picture_.diagram.edges.end()) {
        hook = toPoint(
            picture_.layout.routes[static_cast<std::size_t>(edge - picture_.diagram.edges.begin())].points.front());
        const auto rows = static_cast<std::uint32_t>(
            edge->label && !edge->isLabelledAtHead ? picture_.diagram[edge->label].rows.size() : 0);
        for (graph::Place place{edge->label, 0}; place.row < rows; ++place.row) {
            const graph::Rect row = picture_.layout.rowRect(place);
            hook = isMade(place) ? toPoint({row.x + row.width / 2, row.bottom() + 3}) : hook;
        }
    }
    const qreal width = qRound(std::min(text_.width(badge.text), widest) / 2) * 2 + 14;
    return {hook.x() - width / 2, hook.y() - 2, width, picture_.layout.metrics.rowHeight + 1.0};
}

void Artist::paintMarks(QPainter& painter, const QRectF& exposed) const {
    const report::Palette& palette = workspace_.palette();
    for (const Lighting::Leap& leap : lighting_.leaps()) {
        paintLeap(painter, leap);
    }
    for (const auto& [box, badge] : lighting_.badges()) {
        if (toRect(picture_.layout[box].text).adjusted(-100, 0, 100, 100).intersects(exposed)) {
            const QRectF pill = pillOf(box, badge);
            painter.setPen(
                QPen(blend(palette.stepFill, palette.step, badge.isOpen ? 1.0F : 0.5F), badge.isOpen ? 1.6 : 1));
            painter.setBrush(toColor(palette.stepFill));
            painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2);
            text_.paint(painter, pill.adjusted(7, 0, -5, 0), badge.text);
        }
    }
}

void Artist::paintWhole(QPainter& painter) const {
    const QRectF area = QRectF(0, 0, picture_.layout.width, picture_.layout.height).adjusted(-1, -1, 1, 1);
    const graph::Diagram& diagram = picture_.diagram;
    painter.setRenderHint(QPainter::Antialiasing);
    for (BoxId id(0); id.index < diagram.boxes.size(); ++id.index) {
        if (diagram[id].isFrame()) {
            paintFrame(painter, id);
        }
    }
    for (std::size_t at = 0; at < diagram.edges.size(); ++at) {
        paintEdge(painter, at, pathOf(picture_.layout.routes[at], area));
    }
    for (BoxId id(0); id.index < diagram.boxes.size(); ++id.index) {
        if (diagram[id].kind != graph::BoxKind::Group) {
            paintBox(painter, id, area);
        }
    }
    paintMarks(painter, area);
}

void Artist::paintOverview(QPainter& painter, const QRectF& area, Overview overview) const {
    const bool isLive = overview == Overview::Live;
    const report::Palette& palette = workspace_.palette();
    const QTransform scale = painter.transform();
    const auto isWorthDrawing = [&](const QRectF& rect) {
        return rect.intersects(area) && (rect.width() * scale.m11() >= 2 || rect.height() * scale.m22() >= 2);
    };
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (std::size_t at = 0; at < picture_.layout.routes.size(); ++at) {
        const graph::Route& route = picture_.layout.routes[at];
        if (isWorthDrawing(toRect(route.bounds)) && route.bounds.height * scale.m22() >= 1) {
            const graph::Edge& edge = picture_.diagram.edges[at];
            painter.setPen(QPen(isLive ? penOf(edge).color() : blend(palette.base, inkOf(edge.kind).rgb(), 0.4F), 0));
            QPolygonF line;
            std::ranges::transform(route.points, std::back_inserter(line), toPoint);
            painter.drawPolyline(line);
        }
    }
    painter.setBrush(Qt::NoBrush);
    for (BoxId id(0); id.index < picture_.diagram.boxes.size(); ++id.index) {
        const graph::Box& box = picture_.diagram[id];
        const QRectF rect = toRect(picture_.layout[id].bounds);
        if (box.isFrame() && isWorthDrawing(rect)) {
            painter.setPen(QPen(blend(palette.base, inkOf(box.kind).rgb(), 0.3F), 0));
            painter.drawRect(rect);
        } else if (!box.holdsBoxes() && box.kind != graph::BoxKind::Label && rect.intersects(area)) {
            const Light light = isLive ? lighting_.of(id) : Light::None;
            const QColor ink = box.isFaulty           ? toColor(palette.error)
                               : light == Light::None ? blend(palette.base, inkOf(box.kind).rgb(),
                                                              !isLive || isPresent(graph::Place{id, 0}) ? 0.5F : 0.14F)
                                                      : toColor(light == Light::Step ? palette.step : palette.accent);
            painter.fillRect(QRectF(rect.topLeft(), rect.size().expandedTo({1 / scale.m11(), 1 / scale.m22()})), ink);
        }
    }
}

} // namespace phiscope::views
