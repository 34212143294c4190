// The part of the artist for boxes and their rows.

#include "views/graph/artist.h"

#include "views/common/workspace.h"

#include <QPainter>

namespace phiscope::views {
namespace {

using graph::BoxId;
using graph::BoxKind;
using graph::Place;

constexpr qreal cornerRadius = 4;
constexpr qreal foldMarkWidth = 12;

/// Lines one pixel wide are crisp when they run through the middle of pixels.
QRectF crisp(const graph::Rect& rect) {
    return toRect(rect).adjusted(0.5, 0.5, -0.5, -0.5);
}

/// Shape tells the kinds apart where colour does not: inputs are round, and effects and conditions have cut corners.
QPainterPath outlineOf(const graph::Box& box, const QRectF& rect) {
    QPainterPath path;
    if (box.kind == BoxKind::Effect || (box.kind == BoxKind::If && box.isFrame())) {
        const qreal cut = 5;
        const qreal middle = rect.center().y();
        path.addPolygon(QPolygonF({{rect.left(), middle},
                                   rect.topLeft() + QPointF(cut, 0),
                                   rect.topRight() - QPointF(cut, 0),
                                   {rect.right(), middle},
                                   rect.bottomRight() - QPointF(cut, 0),
                                   rect.bottomLeft() + QPointF(cut, 0)}));
        path.closeSubpath();
    } else {
        const bool isRound = box.kind == BoxKind::Input || box.kind == BoxKind::More || box.isFrame();
        const qreal radius = isRound ? rect.height() / 2 : cornerRadius;
        path.addRoundedRect(rect, radius, radius);
    }
    return path;
}

void paintFoldMark(QPainter& painter, QPointF centre, bool isFolded, const QColor& ink) {
    const auto at = [&](qreal along, qreal across) {
        return centre + (isFolded ? QPointF(along, across) : QPointF(across, along));
    };
    painter.setPen(QPen(ink, 1.3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(QPolygonF({at(-1.5, -3), at(1.5, 0), at(-1.5, 3)}));
}

} // namespace

QFont graphFont() {
    QFont font = codeFont();
    font.setPixelSize(qRound(QFontInfo(font).pixelSize() * 0.92));
    return font;
}

graph::Metrics graphMetrics() {
    const QFontMetricsF metrics(graphFont());
    return {metrics.horizontalAdvance(u'0'), qRound(metrics.height()) + 1};
}

Artist::Artist(const Workspace& workspace, graph::Picture picture)
    : workspace_(workspace), picture_(std::move(picture)), text_(workspace, graphFont()),
      lighting_(workspace, picture_) {}

void Artist::relight() {
    lighting_ = Lighting(workspace_, picture_);
}

bool Artist::isPresent(Place place) const {
    return lifeOf(place) == Life::Present;
}

bool Artist::isPresent(const graph::Edge& edge) const {
    return !graph::showsIr(picture_.request.mode) || graph::isPresent(workspace_.ir(), edge);
}

Artist::Life Artist::lifeOf(Place place) const {
    const graph::Box& box = picture_.diagram[place.box];
    return graph::showsIr(picture_.request.mode)
               ? graph::lifeOf(workspace_.ir(), workspace_.lifetimes(), workspace_.step(), box, box.rows[place.row])
               : Life::Present;
}

text::StyledText Artist::textOf(Place place) const {
    const graph::Row& row = picture_.diagram[place.box].rows[place.row];
    return row.kind == graph::RowKind::Fixed ? row.text : graph::printRow(workspace_.ir(), row);
}

text::Ref Artist::mentionAt(Place place, qreal x) const {
    return text_.refAt(textOf(place), x - picture_.layout.rowRect(place).x - graph::Metrics::sidePadding);
}

QRectF Artist::foldMarkOf(Place place) const {
    const QRectF row = toRect(picture_.layout.rowRect(place));
    const bool folds = picture_.diagram[place.box].rows[place.row].fold != text::Ref();
    return folds ? QRectF(row.right() - foldMarkWidth - 5, row.top(), foldMarkWidth + 2, row.height()) : QRectF();
}

QColor Artist::inkOf(BoxKind kind) const {
    const report::Palette& palette = workspace_.palette();
    switch (kind) {
    case BoxKind::Loop: return toColor(palette.blue);
    case BoxKind::If:
    case BoxKind::Effect: return toColor(palette.violet);
    case BoxKind::OneTripLoop: return toColor(palette.orange);
    case BoxKind::Input: return toColor(palette.teal);
    default: return toColor(palette.line);
    }
}

QColor Artist::fillOf(const graph::Box& box, Light light) const {
    const report::Palette& palette = workspace_.palette();
    switch (light) {
    case Light::Selected: return toColor(palette.selectedFill);
    case Light::Related: return toColor(palette.relatedFill);
    case Light::Step: return toColor(palette.stepFill);
    default:
        const bool isPlain = box.kind == BoxKind::Block || box.kind == BoxKind::Value;
        return blend(palette.raised, inkOf(box.kind).rgb(), isPlain ? 0.0F : 0.07F);
    }
}

void Artist::paintFrame(QPainter& painter, BoxId id) const {
    const BoxKind kind = picture_.diagram[id].kind;
    const graph::PlacedBox& placed = picture_.layout[id];
    const bool isLit = lighting_.of(id) == Light::Selected;
    const bool isThere = isPresent(Place{id, 0});
    const report::Palette& palette = workspace_.palette();
    // Opaque, since tints that lie on each other add up to grey.
    const QBrush fill =
        isThere ? QBrush(blend(palette.base, inkOf(kind).rgb(), kind == BoxKind::If ? 0.035F : 0.045F)) : QBrush();
    const QColor border = blend(palette.base, inkOf(kind).rgb(), !isThere ? 0.1F : kind == BoxKind::If ? 0.25F : 0.42F);
    painter.setPen(QPen(isLit ? toColor(palette.accent) : border, isLit ? 1.6 : 1,
                        kind == BoxKind::OneTripLoop ? Qt::DashLine : Qt::SolidLine));
    painter.setBrush(fill);
    painter.drawRoundedRect(crisp(placed.bounds).adjusted(0, qRound(placed.text.height / 2.0), 0, 0), 7, 7);
}

void Artist::paintCard(QPainter& painter, BoxId id, const QPainterPath& outline) const {
    const graph::Box& box = picture_.diagram[id];
    const report::Palette& palette = workspace_.palette();
    const Light light = lighting_.of(id);
    const bool hasRows = box.kind == BoxKind::Block;
    painter.fillPath(outline, fillOf(box, hasRows ? Light::None : light));
    if (hasRows && box.rows.size() > 1) {
        painter.save();
        const QRectF title = toRect(picture_.layout.rowRect({id, 0})).adjusted(0, -graph::Metrics::topPadding, 0, 0);
        painter.setClipRect(title, Qt::IntersectClip);
        painter.fillPath(outline, blend(palette.raised, palette.line, 0.11F));
        painter.restore();
    }
}

void Artist::paintBox(QPainter& painter, BoxId id, const QRectF& exposed) const {
    const graph::Box& box = picture_.diagram[id];
    const report::Palette& palette = workspace_.palette();
    const QRectF rect = crisp(picture_.layout[id].text);
    const QPainterPath outline = outlineOf(box, rect);
    const Life life = lifeOf({id, 0});
    const bool isLabel = box.kind == BoxKind::Label;
    if (life == Life::Present && !isLabel) {
        paintCard(painter, id, outline);
    } else if (!isLabel || life != Life::Unmade) {
        const bool isWord = isLabel && box.rows.back().kind == graph::RowKind::Fixed && box.rows.size() == 1;
        const QColor fill = box.isFaulty ? toColor(palette.errorFill)
                                         : blend(palette.base, isWord ? palette.line : palette.magenta,
                                                 !isLabel ? 0.0F
                                                 : isWord ? 0.14F
                                                          : 0.1F);
        painter.fillPath(isLabel ? outlineOf(box, rect.adjusted(2, 1, -2, -1)) : outline, fill);
    }
    // A block may have thousands of rows.
    const qreal rowHeight = picture_.layout.metrics.rowHeight;
    const auto first = static_cast<std::uint32_t>(std::max((exposed.top() - rect.top()) / rowHeight - 1, 0.0));
    for (Place place{id, first}; place.row < box.rows.size() && picture_.layout.rowRect(place).y < exposed.bottom();
         ++place.row) {
        paintRow(painter, place);
    }
    if (isLabel) {
        return;
    }
    const Light light = lighting_.of(id);
    const bool isFaint = life != Life::Present;
    QPen pen(blend(palette.base, inkOf(box.kind).rgb(), isFaint ? 0.3F : 0.6F), 1,
             isFaint                                          ? Qt::DotLine
             : box.isUnreachable || box.kind == BoxKind::More ? Qt::DashLine
                                                              : Qt::SolidLine);
    if (box.isFaulty) {
        pen = QPen(toColor(palette.error), 1.8);
    } else if (light == Light::Step || light == Light::Selected) {
        pen = QPen(toColor(light == Light::Step ? palette.step : palette.accent), 1.8);
    }
    painter.strokePath(outline, pen);
}

void Artist::paintRow(QPainter& painter, Place place) const {
    const graph::Box& box = picture_.diagram[place.box];
    const report::Palette& palette = workspace_.palette();
    const QRectF row = toRect(picture_.layout.rowRect(place));
    const Life life = lifeOf(place);
    if (box.rows[place.row].isFaulty) {
        painter.fillRect(row.adjusted(1, 0, -1, 0), toColor(palette.errorFill));
    }
    if (const Light light = lighting_.of(place); light != Light::None && box.kind == BoxKind::Block) {
        painter.fillRect(row.adjusted(1, 0, -1, 0), fillOf(box, light));
        painter.fillRect(QRectF(row.left() + 1, row.top(), light == Light::Step ? 4 : 2, row.height()),
                         toColor(light == Light::Step ? palette.step : palette.accent));
    }
    if (life == Life::Unmade) {
        return;
    }
    const QRectF mark = foldMarkOf(place);
    const qreal padding = graph::Metrics::sidePadding;
    const QRectF line = row.adjusted(padding, 0, mark.isNull() ? 2 - padding : -padding - foldMarkWidth + 2, 0);
    const text::StyledText text = textOf(place);
    painter.setOpacity(life == Life::Removed ? 0.45 : box.isUnreachable ? 0.7 : 1);
    text_.paint(painter, line, text);
    if (life == Life::Removed) {
        painter.setPen(toColor(palette.text));
        const qreal y = qRound(line.center().y()) + 0.5;
        painter.drawLine(QLineF(line.left(), y, std::min(line.right(), line.left() + text_.width(text)), y));
    }
    if (!mark.isNull()) {
        paintFoldMark(painter, mark.center(), box.rows[place.row].isFolded, toColor(palette.muted));
    }
    painter.setOpacity(1);
}

} // namespace phiscope::views
