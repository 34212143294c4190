// The part of the canvas for the mouse and the keyboard.

#include "views/graph/canvas.h"

#include "core/graph/navigation.h"
#include "core/ir/printer.h"
#include "views/common/workspace.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

#include <cmath>

namespace phiscope::views {
namespace {

using graph::Place;

constexpr qreal edgeReach = 5;
constexpr qsizetype longestToolTip = 600;

std::optional<graph::Heading> headingOf(int key) {
    switch (key) {
    case Qt::Key_Up: return graph::Heading::Up;
    case Qt::Key_Down: return graph::Heading::Down;
    case Qt::Key_Left: return graph::Heading::Left;
    case Qt::Key_Right: return graph::Heading::Right;
    default: return std::nullopt;
    }
}

} // namespace

graph::Point GraphCanvas::pointAt(QPoint position) const {
    const QPoint point = mapToScene(position).toPoint();
    return {point.x(), point.y()};
}

Place GraphCanvas::placeAt(QPoint position) const {
    const Place place = artist_ ? graph::placeAt(artist_->picture(), pointAt(position)) : Place();
    return place.box && artist_->isMade(place) ? place : Place();
}

std::optional<std::size_t> GraphCanvas::edgeAt(QPoint position) const {
    const int reach = qRound(std::max(edgeReach / zoom(), 2.0));
    const auto edge = artist_ ? graph::edgeAt(artist_->picture(), pointAt(position), reach) : std::nullopt;
    return edge && artist_->isPresent(artist_->picture().diagram.edges[*edge]) ? edge : std::nullopt;
}

text::Ref GraphCanvas::partAt(Place place, qreal x) const {
    const text::Ref mention = artist_->mentionAt(place, x);
    return artist_->picture().diagram[place.box].rows[place.row].hasPart(mention) ? mention : text::Ref();
}

void GraphCanvas::selectPlace(Place place) {
    if (place.box) {
        workspace_.select(artist_->picture().diagram[place.box].rows[place.row].ref);
    }
}

void GraphCanvas::toggle(Place place) {
    const graph::Diagram& diagram = artist_->picture().diagram;
    const graph::Box& box = diagram[place.box];
    const auto folding =
        box.kind == graph::BoxKind::Block
            ? box.rows.begin() + place.row
            : std::ranges::find_if(box.rows, [](const graph::Row& row) { return row.fold != text::Ref(); });
    if (folding != box.rows.end() && folding->fold != text::Ref()) {
        touched_ = folding->ref;
        emit foldRequested(folding->fold);
    } else if (diagram.omitted > 0) {
        touched_ = box.ref;
        emit growthRequested(box.ref);
    }
}

void GraphCanvas::toggleSelection() {
    const Place place = artist_ ? artist_->lighting().selected() : Place();
    if (!place.box) {
        return;
    }
    const graph::Box& box = artist_->picture().diagram[place.box];
    const Place frame = graph::frameAround(artist_->picture(), place.box);
    const bool foldsItself = box.isConstruct() || box.rows[place.row].fold != text::Ref();
    toggle(foldsItself || !frame.box ? place : frame);
}

void GraphCanvas::selectEnclosing() {
    if (artist_ && artist_->lighting().selected().box) {
        selectPlace(graph::frameAround(artist_->picture(), artist_->lighting().selected().box));
    }
}

void GraphCanvas::click(QPoint position) {
    const graph::Picture& picture = artist_->picture();
    const QPointF point = mapToScene(position);
    if (const Place place = placeAt(position); place.box) {
        if (picture.diagram[place.box].kind == graph::BoxKind::More || artist_->foldMarkOf(place).contains(point)) {
            toggle(place);
        } else if (const text::Ref part = partAt(place, point.x()); part != text::Ref()) {
            workspace_.select(part);
        } else {
            selectPlace(place);
        }
    } else if (const std::optional<std::size_t> at = edgeAt(position)) {
        // An edge leads to whichever of its ends is farther away.
        const graph::Edge& edge = picture.diagram.edges[*at];
        const auto distance = [&](graph::Point end) { return QLineF(point, QPointF(end.x, end.y)).length(); };
        const std::vector<graph::Point>& points = picture.layout.routes[*at].points;
        workspace_.select(
            picture.diagram[distance(points.front()) > distance(points.back()) ? edge.from : edge.to].ref);
    } else {
        workspace_.select({});
    }
}

void GraphCanvas::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton || event->button() == Qt::MiddleButton) {
        pressedAt_ = event->pos();
    } else if (const Place place = placeAt(event->pos()); place.box && event->button() == Qt::RightButton) {
        selectPlace(place);
    }
}

void GraphCanvas::mouseMoveEvent(QMouseEvent* event) {
    if (pressedAt_ &&
        (isDragging_ || (event->pos() - *pressedAt_).manhattanLength() >= QApplication::startDragDistance())) {
        isDragging_ = true;
        keepAt(mapToScene(std::exchange(*pressedAt_, event->pos())), event->pos());
    }
    const bool isOverSomething = !isDragging_ && (placeAt(event->pos()).box || edgeAt(event->pos()));
    viewport()->setCursor(isDragging_       ? Qt::ClosedHandCursor
                          : isOverSomething ? Qt::PointingHandCursor
                                            : Qt::ArrowCursor);
}

void GraphCanvas::mouseReleaseEvent(QMouseEvent* event) {
    const bool isClick = std::exchange(pressedAt_, std::nullopt) && !isDragging_ && event->button() == Qt::LeftButton;
    isDragging_ = false;
    viewport()->unsetCursor();
    if (isClick && artist_) {
        click(event->pos());
    }
}

/// On a name it goes to what the name stands for, and elsewhere it folds.
void GraphCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
    const Place place = placeAt(event->pos());
    const QPointF point = mapToScene(event->pos());
    if (!place.box || event->button() != Qt::LeftButton || artist_->foldMarkOf(place).contains(point)) {
        return;
    }
    const text::Ref mention = artist_->mentionAt(place, point.x());
    const Place defined = artist_->picture().diagram.placeOf(mention);
    if (defined.box && partAt(place, point.x()) == text::Ref() &&
        (defined.box != place.box || artist_->picture().diagram[place.box].rows[place.row].ref != mention)) {
        workspace_.select(mention);
    } else {
        toggle(place);
    }
}

void GraphCanvas::wheelEvent(QWheelEvent* event) {
    const QPoint position = event->position().toPoint();
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        zoomAround(zoom() * std::pow(1.0015, event->angleDelta().y()), position);
        return;
    }
    const QPoint delta = event->pixelDelta().isNull() ? event->angleDelta() * 0.6 : event->pixelDelta();
    keepAt(mapToScene(position),
           position + (event->modifiers().testFlag(Qt::ShiftModifier) ? delta.transposed() : delta));
}

void GraphCanvas::keyPressEvent(QKeyEvent* event) {
    const Qt::KeyboardModifiers modifiers = event->modifiers() & ~Qt::KeypadModifier;
    const std::optional<graph::Heading> heading = headingOf(event->key());
    const QPointF centre = visibleArea().center();
    if (artist_ && heading && modifiers == Qt::NoModifier) {
        const Place from = artist_->lighting().selected();
        selectPlace(from.box ? graph::neighbourOf(artist_->picture(), from, *heading)
                             : graph::placeNear(artist_->picture(), pointAt(viewport()->rect().center())));
    } else if (event->key() == Qt::Key_Home || event->key() == Qt::Key_End) {
        jumpTo({centre.x(), event->key() == Qt::Key_Home ? sceneRect().top() : sceneRect().bottom()});
    } else {
        // Shift with an arrow, and the page keys, scroll.
        glide_.stop();
        QAbstractScrollArea::keyPressEvent(event); // NOLINT(bugprone-parent-virtual-call): the scene takes no keys.
    }
}

QString GraphCanvas::toolTipAt(QPoint position) const {
    if (const Place place = placeAt(position); place.box) {
        const graph::Row& row = artist_->picture().diagram[place.box].rows[place.row];
        const text::Ref part = partAt(place, mapToScene(position).x());
        const auto* value = std::get_if<ir::ValueId>(part != text::Ref() ? &part : &row.ref);
        if (value == nullptr || row.firstPart) {
            return toQString(artist_->textOf(place).text()).left(longestToolTip);
        }
        return toQString(ir::printInstruction(workspace_.ir(), *value).text()).left(longestToolTip) + u'\n' +
               toQString(ir::info(workspace_.ir()[*value].op).help);
    }
    if (const std::optional<std::size_t> at = edgeAt(position)) {
        const graph::Edge& edge = artist_->picture().diagram.edges[*at];
        const auto nameOf = [&](graph::BoxId box) { return toQString(artist_->textOf({box, 0}).text()); };
        return nameOf(edge.from) + QStringLiteral("  →  ") + nameOf(edge.to);
    }
    return {};
}

bool GraphCanvas::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QGraphicsView::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const QString text = toolTipAt(help->pos());
    QToolTip::showText(help->globalPos(), text.isEmpty() ? text : plainToolTip(text), viewport());
    return true;
}

} // namespace phiscope::views
