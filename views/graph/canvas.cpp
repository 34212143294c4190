// The part of the canvas for what is in sight.

#include "views/graph/canvas.h"

#include "core/graph/navigation.h"
#include "views/common/workspace.h"
#include "views/graph/items.h"

#include <QScrollBar>

namespace phiscope::views {
namespace {

constexpr qreal margin = 16;
/// Below this, text cannot be read and only shapes are drawn.
constexpr qreal smallestWithText = 0.4;
/// A picture is shrunk this far, and no further, to fit when it opens.
constexpr qreal smallestAtOpening = 0.85;
/// The textbook's picture is for a projector, so it fills the view unless its type would be smaller than this.
constexpr qreal leastPixelsFilling = 9;
constexpr qreal largestFilling = 1.4;
constexpr qreal largestZoom = 3;
constexpr int glideMilliseconds = 180;

/// How far a range must move so that it holds another, or the start of one that is too long for it.
qreal shiftToHold(qreal start, qreal end, qreal wantedStart, qreal wantedEnd) {
    return std::min(std::max(wantedEnd - end, 0.0), wantedStart - start);
}

} // namespace

GraphCanvas::GraphCanvas(Workspace& workspace, QWidget* parent) : QGraphicsView(parent), workspace_(workspace) {
    setScene(new QGraphicsScene(this));
    scene()->setItemIndexMethod(QGraphicsScene::NoIndex);
    setRenderHint(QPainter::Antialiasing);
    setViewportUpdateMode(FullViewportUpdate);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFrameShape(NoFrame);
    setAcceptDrops(false);
    setAccessibleName(tr("Graph"));
    viewport()->setMouseTracking(true);

    glide_.setDuration(glideMilliseconds);
    glide_.setEasingCurve(QEasingCurve::OutCubic);
    connect(&glide_, &QVariantAnimation::valueChanged, this, [this](const QVariant& centre) {
        if (glide_.state() == QAbstractAnimation::Running) {
            centerOn(centre.toPointF());
        }
    });
    connect(&workspace, &Workspace::stepChanged, this, [this] { relight(true); });
    connect(&workspace, &Workspace::selectionChanged, this, [this] { relight(false); });
    connect(&workspace, &Workspace::runPathChanged, this, [this] { relight(false); });
    connect(&workspace, &Workspace::paletteChanged, viewport(), qOverload<>(&QWidget::update));
}

GraphCanvas::~GraphCanvas() {
    scene()->clear();
}

void GraphCanvas::setPlaceholder(const QString& text) {
    scene()->clear();
    artist_.reset();
    placeholder_ = text;
    viewport()->update();
    emit pictureChanged();
}

void GraphCanvas::keepView(bool keeps) {
    glide_.stop();
    if (!keeps) {
        keptView_.reset();
        followsStep_ = false;
    } else if (artist_) {
        const QPointF top = mapToScene(viewport()->width() / 2, 0);
        keptView_ = {artist_->picture().request.mode, top - QPointF(sceneRect().center().x(), 0)};
    }
}

std::vector<GraphCanvas::Anchor> GraphCanvas::findAnchors() const {
    const graph::Picture& picture = artist_->picture();
    const QPointF centre = visibleArea().center();
    const graph::Place middle = graph::placeNear(picture, {qRound(centre.x()), qRound(centre.y())});
    std::vector<Anchor> anchors;
    const auto add = [&](const text::Ref& ref) {
        const graph::Place place = picture.diagram.placeOf(ref);
        const QRectF row = place.box ? toRect(picture.layout.rowRect(place)) : QRectF();
        if (row.intersects(visibleArea()) || (place.box && place.box == middle.box)) {
            anchors.push_back({ref, mapFromScene(row.center())});
        }
    };
    add(touched_);
    if (middle.box) {
        add(picture.diagram[middle.box].rows[middle.row].ref);
        add(picture.diagram[middle.box].ref);
    }
    return anchors;
}

void GraphCanvas::setPicture(graph::Picture picture) {
    const graph::Request* previous = artist_ ? &artist_->picture().request : nullptr;
    const bool isSameGraph = previous != nullptr && previous->mode == picture.request.mode &&
                             previous->function == picture.request.function &&
                             previous->neighbourhood.centre == picture.request.neighbourhood.centre;
    const bool isNewStage = isSameGraph && (previous->stage != picture.request.stage ||
                                            previous->folds.topic != picture.request.folds.topic);
    const std::vector<Anchor> anchors = isSameGraph ? findAnchors() : std::vector<Anchor>();
    touched_ = {};
    glide_.stop();
    scene()->clear();
    artist_ = std::make_unique<Artist>(workspace_, std::move(picture), asked_);
    const graph::Picture& shown = artist_->picture();
    setSceneRect(QRectF(0, 0, shown.layout.width, shown.layout.height).adjusted(-margin, -margin, margin, margin));
    emit pictureChanged();

    const auto anchor =
        std::ranges::find_if(anchors, [&](const Anchor& kept) { return bool(shown.diagram.placeOf(kept.ref).box); });
    if (const auto kept = std::exchange(keptView_, std::nullopt); kept && kept->mode == shown.request.mode) {
        keepAt(kept->offset + QPointF(sceneRect().center().x(), 0), {viewport()->width() / 2, 0});
    } else if (anchor == anchors.end()) {
        openAtStart();
    } else {
        keepAt(toRect(shown.layout.rowRect(shown.diagram.placeOf(anchor->ref))).center(), anchor->position);
        reveal(!isNewStage    ? graph::Place()
               : followsStep_ ? artist_->lighting().current()
                              : artist_->lighting().selected());
    }
    isZoomChosen_ = isZoomChosen_ && isSameGraph;
    fillView();
    fillScene(true);
}

void GraphCanvas::fillView() {
    if (!artist_ || artist_->picture().request.mode != graph::Mode::Textbook || isZoomChosen_) {
        return;
    }
    const qreal whole =
        std::min((viewport()->width() - 2) / sceneRect().width(), (viewport()->height() - 2) / sceneRect().height());
    const bool isReadable = whole * graphFont().pixelSize() >= leastPixelsFilling;
    const qreal zoom = isReadable ? std::min(whole, largestFilling) : smallestAtOpening;
    if (zoom != this->zoom()) {
        const QPointF centre = visibleArea().center();
        setTransform(QTransform::fromScale(zoom, zoom));
        jumpTo(centre);
        reveal(artist_->lighting().current());
    }
}

void GraphCanvas::openAtStart() {
    const graph::Picture& picture = artist_->picture();
    const qreal across = viewport()->width() / sceneRect().width();
    const qreal whole = std::min(across, viewport()->height() / sceneRect().height());
    const qreal zoom = std::min(1.0, whole >= smallestAtOpening ? whole : across >= smallestAtOpening ? across : 1);
    setTransform(QTransform::fromScale(zoom, zoom));

    const Lighting& lighting = artist_->lighting();
    graph::Place place = followsStep_ && lighting.current().box ? lighting.current() : lighting.selected();
    const bool isChosen = place.box || picture.diagram.omitted > 0;
    place = place.box ? place : graph::startOf(picture);
    const QPointF point = place.box ? toRect(picture.layout.rowRect(place)).center() : QPointF();
    const qreal height = visibleArea().height();
    // What lies on the first screen is shown with the top, where reading starts.
    jumpTo({point.x(), point.y() < height * 0.75 ? 0 : point.y() - (isChosen ? 0 : height / 8)});
}

void GraphCanvas::setAsked(const std::optional<drawing::AskedEdge>& asked) {
    asked_ = asked;
    relight(true);
    emit askedChanged();
}

void GraphCanvas::relight(bool followStep) {
    followsStep_ = followStep;
    if (artist_) {
        artist_->relight(asked_);
        fillScene(true);
        reveal(followStep ? artist_->lighting().current() : artist_->lighting().selected());
    }
}

void GraphCanvas::reveal(graph::Place place) {
    if (!place.box) {
        return;
    }
    const graph::Layout& layout = artist_->picture().layout;
    QRectF view = visibleArea();
    if (glide_.state() == QAbstractAnimation::Running) {
        view.moveCenter(glide_.endValue().toPointF());
    }
    const QRectF row = toRect(layout.rowRect(place));
    const QRectF box = toRect(layout[place.box].text);
    const QRectF wanted = followsStep_ && box.height() < view.height() / 2 ? box : row;
    // A click must not move what is under the pointer, while a step wants to see where it may go next.
    const QPointF room = followsStep_ ? QPointF(40, view.height() / 8) : QPointF();
    if (!followsStep_ && hasFocus() && view.contains(row.center())) {
        return;
    }
    if (!view.contains(QRectF(wanted.topLeft() - room, wanted.bottomRight() + room) & sceneRect())) {
        const qreal context = view.height() / 4;
        const QPointF shift(shiftToHold(view.left(), view.right(), wanted.left() - 60, wanted.right() + 60),
                            shiftToHold(view.top(), view.bottom(), wanted.top() - context, wanted.bottom() + context));
        glideTo(view.intersects(wanted) ? view.center() + shift
                                        : QPointF(view.center().x() + shift.x(), wanted.center().y()));
    }
}

void GraphCanvas::glideTo(QPointF centre) {
    const QRectF view = visibleArea();
    if (QLineF(view.center(), centre).length() > 3 * view.height()) {
        jumpTo(centre);
        return;
    }
    glide_.stop();
    glide_.setStartValue(view.center());
    glide_.setEndValue(centre);
    glide_.start();
}

void GraphCanvas::jumpTo(QPointF centre) {
    glide_.stop();
    centerOn(centre);
}

void GraphCanvas::keepAt(QPointF scenePoint, QPoint position) {
    glide_.stop();
    const QPoint miss = mapFromScene(scenePoint) - position;
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() + miss.x());
    verticalScrollBar()->setValue(verticalScrollBar()->value() + miss.y());
}

QRectF GraphCanvas::visibleArea() const {
    return mapToScene(viewport()->rect()).boundingRect();
}

void GraphCanvas::zoomAround(qreal zoom, QPoint position) {
    if (!artist_) {
        return;
    }
    const qreal fitting =
        std::min(viewport()->width() / sceneRect().width(), viewport()->height() / sceneRect().height());
    const qreal scale = std::clamp(zoom, std::min(fitting, smallestWithText), largestZoom);
    const QPointF under = mapToScene(position);
    isZoomChosen_ = true;
    setTransform(QTransform::fromScale(scale, scale));
    keepAt(under, position);
    fillScene(true);
}

void GraphCanvas::setZoom(qreal zoom) {
    const graph::Place selected = artist_ ? artist_->lighting().selected() : graph::Place();
    const QPoint row =
        selected.box ? mapFromScene(toRect(artist_->picture().layout.rowRect(selected)).center()) : QPoint(-1, -1);
    zoomAround(zoom, viewport()->rect().contains(row) ? row : viewport()->rect().center());
}

void GraphCanvas::zoomToFit() {
    const QSizeF size = sceneRect().size();
    setZoom(std::min({1.0, (viewport()->width() - 2) / size.width(), (viewport()->height() - 2) / size.height()}));
}

void GraphCanvas::fillScene(bool isStale) {
    if (!artist_) {
        return;
    }
    const QRectF view = visibleArea();
    if (isStale || !filled_.contains(view.adjusted(-margin, -margin, margin, margin))) {
        scene()->clear();
        filled_ = view.adjusted(-view.width() / 4 - margin, -view.height() / 4 - margin, view.width() / 4 + margin,
                                view.height() / 4 + margin);
        if (zoom() >= smallestWithText) {
            addItems(*scene(), *artist_, filled_);
        }
    }
    viewport()->update();
    emit viewChanged();
}

void GraphCanvas::drawBackground(QPainter* painter, const QRectF& area) {
    painter->fillRect(area, toColor(workspace_.palette().base));
    painter->save();
    if (!artist_) {
        painter->resetTransform();
        paintPlaceholder(*painter, viewport()->rect(), workspace_, placeholder_);
    } else if (zoom() < smallestWithText) {
        artist_->paintOverview(*painter, area, Artist::Overview::Live);
    }
    painter->restore();
}

void GraphCanvas::drawForeground(QPainter* painter, const QRectF& area) {
    if (artist_ && zoom() >= smallestWithText) {
        artist_->paintMarks(*painter, area);
    }
}

void GraphCanvas::scrollContentsBy(int dx, int dy) {
    QGraphicsView::scrollContentsBy(dx, dy);
    fillScene(false);
}

void GraphCanvas::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    const qreal before = zoom();
    fillView();
    fillScene(zoom() != before);
}

} // namespace phiscope::views
