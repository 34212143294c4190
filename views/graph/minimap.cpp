#include "views/graph/minimap.h"

#include "views/common/workspace.h"
#include "views/graph/canvas.h"

#include <QCoreApplication>
#include <QMouseEvent>
#include <QPainter>

namespace phiscope::views {
namespace {

constexpr int stripWidth = 64;
constexpr qreal inset = 5;

/// At least a few pixels each way, however large the picture is.
QRectF visible(const QRectF& rect, qreal least) {
    QRectF grown(QPointF(), rect.size().expandedTo({least, least}));
    grown.moveCenter(rect.center());
    return grown;
}

} // namespace

Minimap::Minimap(const Workspace& workspace, GraphCanvas& canvas, QWidget* parent)
    : QWidget(parent), workspace_(workspace), canvas_(canvas) {
    setFixedWidth(stripWidth);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setAccessibleName(tr("Map of the graph"));
    connect(&canvas, &GraphCanvas::viewChanged, this, qOverload<>(&QWidget::update));
    connect(&canvas, &GraphCanvas::pictureChanged, this, &Minimap::discardDrawing);
    connect(&canvas, &GraphCanvas::askedChanged, this, &Minimap::discardDrawing);
    connect(&workspace, &Workspace::paletteChanged, this, &Minimap::discardDrawing);
}

void Minimap::discardDrawing() {
    drawing_ = {};
    update();
}

bool Minimap::isNeeded() const {
    return canvas_.artist() != nullptr && !canvas_.visibleArea().adjusted(-8, -8, 8, 8).contains(canvas_.sceneRect());
}

QTransform Minimap::mapping() const {
    const QRectF whole = canvas_.sceneRect();
    const qreal across = (width() - 2 * inset) / whole.width();
    const qreal down = (height() - 2 * inset) / whole.height();
    // A function is often a hundred times as tall as it is wide, and to scale it would be a thread.
    const qreal vertical = std::min(down, std::max(2 * across, 48 / whole.height()));
    return QTransform::fromTranslate(inset, inset).scale(across, vertical).translate(-whole.left(), -whole.top());
}

void Minimap::paintEvent(QPaintEvent* /*event*/) {
    const report::Palette& palette = workspace_.palette();
    QPainter painter(this);
    painter.fillRect(rect(), toColor(palette.base));
    if (!isNeeded()) {
        return;
    }
    const Artist& artist = *canvas_.artist();
    if (drawing_.size() != size() * devicePixelRatioF()) {
        drawing_ = QPixmap(size() * devicePixelRatioF());
        drawing_.setDevicePixelRatio(devicePixelRatioF());
        drawing_.fill(toColor(palette.base));
        QPainter sketch(&drawing_);
        sketch.setTransform(mapping());
        artist.paintOverview(sketch, canvas_.sceneRect(), Artist::Overview::Timeless);
    }
    painter.drawPixmap(0, 0, drawing_);
    painter.setRenderHint(QPainter::Antialiasing);
    QColor tint = toColor(palette.accent);
    tint.setAlphaF(0.08F);
    painter.setPen(blend(palette.base, palette.accent, 0.55F));
    painter.setBrush(tint);
    const QRectF view = visible(mapping().mapRect(canvas_.visibleArea() & canvas_.sceneRect()), 5);
    painter.drawRoundedRect(QRectF(view.toRect()).translated(0.5, 0.5), 2, 2);
    for (const auto& [place, ink] :
         {std::pair{artist.lighting().selected(), palette.accent}, {artist.lighting().current(), palette.step}}) {
        if (place.box) {
            painter.fillRect(visible(mapping().mapRect(toRect(artist.picture().layout.rowRect(place))), 4),
                             toColor(ink));
        }
    }
}

void Minimap::mousePressEvent(QMouseEvent* event) {
    if (isNeeded()) {
        canvas_.jumpTo(mapping().inverted().map(event->position()));
    }
}

void Minimap::mouseMoveEvent(QMouseEvent* event) {
    mousePressEvent(event);
}

void Minimap::wheelEvent(QWheelEvent* event) {
    QCoreApplication::sendEvent(canvas_.viewport(), event);
}

} // namespace phiscope::views
