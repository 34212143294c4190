#include "views/results/picture_board.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

namespace phiscope::views {
namespace {

constexpr int gap = 6;
constexpr int swatch = 11;

QColor toQColor(gpu::Colour colour) {
    return {colour[0], colour[1], colour[2]};
}

/// Shows through where nothing was drawn.
QBrush checkerboard(const report::Palette& palette) {
    QPixmap squares(16, 16);
    squares.fill(blend(palette.base, palette.text, 0.05F));
    QPainter painter(&squares);
    painter.fillRect(0, 0, 8, 8, blend(palette.base, palette.text, 0.11F));
    painter.fillRect(8, 8, 8, 8, blend(palette.base, palette.text, 0.11F));
    return squares;
}

} // namespace

QImage toImage(const gpu::Picture& picture) {
    if (picture.pixels.empty()) {
        return {};
    }
    return QImage(picture.pixels.front().data(), static_cast<int>(picture.width), static_cast<int>(picture.height),
                  QImage::Format_RGBA8888)
        .convertToFormat(QImage::Format_ARGB32_Premultiplied);
}

PictureBoard::PictureBoard(const Workspace& workspace, QWidget* parent) : QWidget(parent), workspace_(workspace) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("Preview pictures"));
    connect(&workspace, &Workspace::paletteChanged, this, qOverload<>(&QWidget::update));
}

void PictureBoard::setTiles(std::vector<Tile> tiles, Legend legend) {
    tiles_ = std::move(tiles);
    legend_ = std::move(legend);
    message_.clear();
    if (pointer_ && !QRect({}, pictureSize()).contains(*pointer_)) {
        pointer_.reset();
    }
    update();
}

void PictureBoard::setMessage(const QString& message) {
    setTiles({});
    message_ = message;
}

void PictureBoard::setMark(std::optional<QPoint> pixel) {
    mark_ = pixel;
    update();
}

QSize PictureBoard::pictureSize() const {
    const auto drawn = std::ranges::find(tiles_, false, [](const Tile& tile) { return tile.image.isNull(); });
    return drawn != tiles_.end() ? drawn->image.size() : QSize(0, 0);
}

int PictureBoard::lineHeight() const {
    return fontMetrics().height() + 3;
}

PictureBoard::Arrangement PictureBoard::arrange(int count, int legendHeight) const {
    Arrangement best;
    for (int columns = count; columns >= 1; --columns) {
        const int rows = (count + columns - 1) / columns;
        const int side =
            std::min((width() - gap) / columns - gap, (height() - legendHeight) / rows - lineHeight() - gap);
        if (side > best.side) {
            const int tall = rows * (side + lineHeight() + gap);
            const int top = (height() - legendHeight - tall) / 2;
            best = {side, columns, {(width() - columns * (side + gap) + gap) / 2, top}, top + tall};
        }
    }
    return best;
}

PictureBoard::Arrangement PictureBoard::arrangement() const {
    const std::vector<QRect> entries = entryRects();
    const int legendHeight = (legend_.range ? lineHeight() : 0) + (entries.empty() ? 0 : entries.back().bottom() + 1);
    return arrange(static_cast<int>(tiles_.size()), std::min(legendHeight, height() / 2));
}

QRect PictureBoard::pictureRect(const Arrangement& arrangement, int index) const {
    const int side = arrangement.side;
    const QPoint place(index % arrangement.columns * (side + gap),
                       index / arrangement.columns * (side + gap + lineHeight()) + lineHeight());
    return {arrangement.origin + place, QSize(side, side)};
}

QString PictureBoard::entryText(const gpu::LegendEntry& entry) const {
    const QSize size = tiles_.back().image.size();
    const double share = 100.0 * static_cast<double>(entry.pixels) / std::max(size.width() * size.height(), 1);
    const QString label = fontMetrics().elidedText(toQString(entry.label), Qt::ElideRight, width() / 2);
    return QString("%1 (%2%)")
        .arg(label, entry.pixels > 0 && share < 1 ? QString("<1") : QString::number(qRound(share)));
}

std::vector<QRect> PictureBoard::entryRects() const {
    std::vector<QRect> rects;
    QPoint next(gap, 0);
    for (const gpu::LegendEntry& entry : legend_.entries) {
        const int wide = swatch + 4 + fontMetrics().horizontalAdvance(entryText(entry));
        if (next.x() > gap && next.x() + wide > width() - gap) {
            next = {gap, next.y() + lineHeight()};
        }
        rects.emplace_back(next, QSize(wide, lineHeight()));
        next.rx() += wide + 2 * gap;
    }
    return rects;
}

void PictureBoard::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), toColor(workspace_.palette().base));
    if (tiles_.empty()) {
        paintPlaceholder(painter, rect(), workspace_, message_);
        return;
    }
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    const Arrangement placed = arrangement();
    for (int index = 0; index < std::ssize(tiles_); ++index) {
        paintTile(painter, tiles_[index], pictureRect(placed, index));
    }
    painter.setPen(toColor(workspace_.palette().text));
    if (legend_.range) {
        paintRange(painter, {placed.origin.x(), placed.bottom, width() - 2 * placed.origin.x(), lineHeight()});
    }
    paintEntries(painter, {0, placed.bottom + (legend_.range ? lineHeight() : 0)});
}

void PictureBoard::paintTile(QPainter& painter, const Tile& tile, const QRect& area) const {
    const report::Palette& palette = workspace_.palette();
    QPainterPath frame;
    frame.addRoundedRect(area, 4, 4);
    painter.setPen(toColor(palette.muted));
    if (tile.image.isNull()) {
        painter.fillPath(frame, blend(palette.base, palette.text, 0.05F));
        painter.drawText(area.adjusted(gap, gap, -gap, -gap), Qt::AlignCenter | Qt::TextWordWrap, tile.note);
    } else {
        QImage fitted =
            tile.image.scaled(area.size() * devicePixelRatioF(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        QBrush brush(fitted);
        brush.setTransform(
            QTransform::fromTranslate(area.x(), area.y()).scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF()));
        painter.fillPath(frame, checkerboard(palette));
        painter.fillPath(frame, brush);
        paintPointers(painter, area);
    }
    if (pointer_ && tile.read && tile.image.rect().contains(*pointer_)) {
        const std::string numbers =
            tile.read(static_cast<std::size_t>(pointer_->y()) * tile.image.width() + pointer_->x());
        paintReading(painter, numbers.empty() ? tr("not drawn") : toQString(numbers), area);
        return;
    }
    painter.drawText(QRect(area.x(), area.y() - lineHeight(), area.width(), lineHeight()), Qt::AlignCenter,
                     fontMetrics().elidedText(tile.caption, Qt::ElideRight, area.width()));
}

/// In the caption's place, on as many lines as it takes: upwards while there is room, and then over the picture.
void PictureBoard::paintReading(QPainter& painter, const QString& numbers, const QRect& area) const {
    constexpr int flags = Qt::AlignCenter | Qt::TextWordWrap;
    const int tall = std::max(fontMetrics().boundingRect(area, flags, numbers).height(), lineHeight());
    const QRect box(area.x(), std::max(area.y() - tall, 0), area.width(), tall);
    painter.fillRect(box, toColor(workspace_.palette().base));
    painter.setPen(toColor(workspace_.palette().text));
    painter.drawText(box, flags, numbers);
}

void PictureBoard::paintPointers(QPainter& painter, const QRect& area) const {
    const auto place = [&](QPoint pixel) {
        return QPointF(area.x() + (pixel.x() + 0.5) * area.width() / pictureSize().width(),
                       area.y() + (pixel.y() + 0.5) * area.height() / pictureSize().height());
    };
    painter.save();
    painter.setClipRect(area);
    // White on black shows on any picture.
    for (const QPen& pen : {QPen(Qt::black, 3), QPen(Qt::white, 1.2)}) {
        painter.setPen(pen);
        if (pointer_) {
            painter.drawEllipse(place(*pointer_), 3.5, 3.5);
        }
        for (const QPointF way : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)}) {
            if (mark_) {
                painter.drawLine(place(*mark_) + 3 * way, place(*mark_) + 9 * way);
            }
        }
    }
    painter.restore();
}

void PictureBoard::paintRange(QPainter& painter, const QRect& row) const {
    const QString low = QString::number(legend_.range->first, 'g', 4);
    const QString high = QString::number(legend_.range->second, 'g', 4);
    if (legend_.range->first == legend_.range->second) {
        painter.drawText(row, Qt::AlignCenter, tr("%1 everywhere").arg(low));
        return;
    }
    if (legend_.components > 1) {
        const QString text =
            legend_.components == 2 ? tr("x red, y green: %1 to %2") : tr("x red, y green, z blue: %1 to %2");
        painter.drawText(row, Qt::AlignCenter, text.arg(low, high));
        return;
    }
    painter.drawText(row, Qt::AlignLeft | Qt::AlignVCenter, low);
    painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter, high);
    const QRect bar =
        row.adjusted(fontMetrics().horizontalAdvance(low) + gap, 5, -fontMetrics().horizontalAdvance(high) - gap, -5);
    QLinearGradient ramp(bar.topLeft(), bar.topRight());
    for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        ramp.setColorAt(share, toQColor(gpu::rampColour(share)));
    }
    painter.fillRect(bar, ramp);
}

void PictureBoard::paintEntries(QPainter& painter, QPoint corner) const {
    const std::vector<QRect> rects = entryRects();
    for (std::size_t index = 0; index < rects.size(); ++index) {
        const gpu::LegendEntry& entry = legend_.entries[index];
        const QRect area = rects[index].translated(corner);
        const QRect square(area.x(), area.center().y() - swatch / 2, swatch, swatch);
        painter.fillRect(square, toQColor(entry.colour));
        painter.fillRect(square, QBrush(toQColor(entry.stripe), Qt::BDiagPattern));
        painter.drawText(area.adjusted(swatch + 4, 0, gap, 0), Qt::AlignVCenter, entryText(entry));
    }
}

void PictureBoard::pointAt(QPoint position) {
    pointer_.reset();
    const Arrangement placed = arrangement();
    const QSize size = pictureSize();
    for (int index = 0; index < std::ssize(tiles_) && !size.isEmpty(); ++index) {
        const QRect area = pictureRect(placed, index);
        if (area.contains(position)) {
            const QPoint inside = position - area.topLeft();
            pointer_ = {inside.x() * size.width() / area.width(), inside.y() * size.height() / area.height()};
        }
    }
    update();
}

void PictureBoard::mouseMoveEvent(QMouseEvent* event) {
    pointAt(event->pos());
}

void PictureBoard::mousePressEvent(QMouseEvent* event) {
    pointAt(event->pos());
    if (pointer_ && event->button() == Qt::LeftButton) {
        Q_EMIT picked(*pointer_);
    }
}

void PictureBoard::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const QPoint way(int{key == Qt::Key_Right} - int{key == Qt::Key_Left},
                     int{key == Qt::Key_Down} - int{key == Qt::Key_Up});
    const QSize size = pictureSize();
    const bool picks = key == Qt::Key_Return || key == Qt::Key_Enter;
    if (size.isEmpty() || (way.isNull() && !picks)) {
        QWidget::keyPressEvent(event);
        return;
    }
    const QPoint next = pointer_.value_or(mark_.value_or(QPoint(size.width() / 2, size.height() / 2))) +
                        way * (event->modifiers().testFlag(Qt::ShiftModifier) ? 16 : 1);
    pointer_ = {std::clamp(next.x(), 0, size.width() - 1), std::clamp(next.y(), 0, size.height() - 1)};
    update();
    if (picks) {
        Q_EMIT picked(*pointer_);
    }
}

void PictureBoard::focusOutEvent(QFocusEvent* event) {
    leaveEvent(event);
}

void PictureBoard::leaveEvent(QEvent* /*event*/) {
    pointer_.reset();
    update();
}

} // namespace phiscope::views
