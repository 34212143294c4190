// The part of the lanes view for its geometry and its input.

#include "views/lanes/lanes_view.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/lanes/lane_words.h"

#include <QHelpEvent>
#include <QScrollBar>
#include <QToolTip>
#include <QtMath>

namespace phiscope::views {
namespace {

/// In characters. Wide lanes push the others out of sight, so the usual is only what most values need.
int valueLength(const eval::WaveRecording& wave, bool isWide) {
    constexpr std::size_t samples = 200;
    constexpr int shortest = 5;
    constexpr int longest = 14;
    constexpr int widest = 40;
    std::vector<int> lengths;
    const std::size_t count = wave.moments().size();
    for (std::size_t time = 0; time < count; time += count / samples + 1) {
        const auto at = static_cast<eval::WaveRecording::Time>(time);
        const std::uint32_t lane = eval::firstLaneOf(wave.lanesAt(at).active);
        if (const std::string text = lane < wave.size() ? wave.textOf(at, lane, eval::Recording::Digits::Few) : "";
            !text.empty()) {
            lengths.push_back(static_cast<int>(text.size()));
        }
    }
    std::ranges::sort(lengths);
    if (lengths.empty()) {
        return shortest;
    }
    return isWide ? std::clamp(lengths.back() + shortest, longest, widest)
                  : std::clamp(lengths[2 * lengths.size() / 3], shortest, longest);
}

} // namespace

LanesView::LanesView(Execution& execution, QWidget* parent) : QAbstractScrollArea(parent), execution_(execution) {
    setFrameShape(NoFrame);
    setAccessibleName(tr("Lanes"));
    connect(&execution, &Execution::replaced, this, &LanesView::takeExecution);
    connect(&execution, &Execution::moved, this, &LanesView::revealCursor);
    connect(&execution.workspace(), &Workspace::paletteChanged, this, &LanesView::takeExecution);
    connect(&execution.workspace(), &Workspace::selectionChanged, viewport(), qOverload<>(&QWidget::update));
}

void LanesView::takeExecution() {
    if (execution_.executed() != nullptr) {
        lane_ = wave().recordedLane();
        leastCellWidth_ = qCeil(QFontMetricsF(codeFont()).horizontalAdvance(u'0') * valueLength(wave(), isWide_)) + 7;
    }
    fitScrollBars();
    revealCursor();
}

void LanesView::setWide(bool isWide) {
    isWide_ = isWide;
    takeExecution();
}

int LanesView::rowHeight() const {
    return QFontMetrics(codeFont()).height() + 4;
}

int LanesView::visibleRows() const {
    return std::max(viewport()->height() / rowHeight() - 1, 1);
}

LanesView::Columns LanesView::columns() const {
    constexpr int widestMask = 128;
    constexpr int gap = 10;
    const int character = QFontMetrics(codeFont()).horizontalAdvance(u'0');
    const auto lanes = static_cast<int>(wave().size());
    const int width = viewport()->width();
    Columns columns{.code = 4 * character + 6, .pitch = std::clamp(std::min(width / 7, widestMask) / lanes, 1, 6)};
    const int maskWidth = std::max(columns.pitch * lanes, fontMetrics().horizontalAdvance(tr("mask"))) + gap;
    const int narrowestCode = 12 * character;
    int codeWidth = std::clamp(width * 27 / 100, narrowestCode, 44 * character);
    // The instructions give way if that brings the whole wave into sight.
    if (const int left = width - columns.code - maskWidth - lanes * leastCellWidth_; left >= narrowestCode) {
        codeWidth = std::min(codeWidth, left);
    }
    columns.mask = columns.code + codeWidth;
    columns.values = columns.mask + maskWidth;
    const int room = std::max(width - columns.values, 1);
    columns.lanes = std::clamp(room / leastCellWidth_, 1, lanes);
    columns.cell = std::min(room / columns.lanes, 2 * leastCellWidth_);
    return columns;
}

std::uint32_t LanesView::firstLane() const {
    return static_cast<std::uint32_t>(horizontalScrollBar()->value());
}

void LanesView::fitScrollBars() {
    const bool has = execution_.executed() != nullptr;
    const int rows = has ? static_cast<int>(wave().moments().size()) : 0;
    verticalScrollBar()->setRange(0, std::max(rows - visibleRows(), 0));
    verticalScrollBar()->setPageStep(visibleRows());
    horizontalScrollBar()->setRange(0, has ? static_cast<int>(wave().size()) - columns().lanes : 0);
    horizontalScrollBar()->setPageStep(has ? columns().lanes : 1);
}

QRect LanesView::cellRect(Time time, std::uint32_t lane) const {
    const Columns at = columns();
    return {at.values + (static_cast<int>(lane) - horizontalScrollBar()->value()) * at.cell,
            (static_cast<int>(time) - verticalScrollBar()->value() + 1) * rowHeight(), at.cell, rowHeight()};
}

void LanesView::revealCursor() {
    if (execution_.executed() != nullptr) {
        const auto row = static_cast<int>(execution_.waveTime());
        QScrollBar& down = *verticalScrollBar();
        if (row < down.value() || row >= down.value() + visibleRows()) {
            down.setValue(row - visibleRows() / 2);
        }
        const auto lane = static_cast<int>(lane_);
        QScrollBar& across = *horizontalScrollBar();
        across.setValue(std::clamp(across.value(), lane + 1 - columns().lanes, lane));
    }
    viewport()->update();
    emit cursorMoved();
}

void LanesView::moveToLane(std::uint32_t lane) {
    lane_ = std::min(lane, wave().size() - 1);
    revealCursor();
}

void LanesView::followLane() {
    if (lane_ < wave().invocations().size() && !wave().lanesAt(0).helpers[lane_]) {
        const gpu::Pick pick = execution_.executed()->replay->invocations.at(wave().invocations()[lane_]);
        execution_.wish({.pick = pick, .waveTime = execution_.waveTime()});
    }
}

LanesView::Hit LanesView::hitAt(QPoint position) const {
    Hit hit;
    if (execution_.executed() == nullptr) {
        return hit;
    }
    const int row = position.y() / rowHeight() - 1;
    if (row >= 0 && std::cmp_less(row + verticalScrollBar()->value(), wave().moments().size())) {
        hit.time = static_cast<Time>(row + verticalScrollBar()->value());
    }
    const Columns at = columns();
    const int lane = position.x() >= at.values ? (position.x() - at.values) / at.cell + horizontalScrollBar()->value()
                                               : (position.x() - at.mask) / at.pitch;
    if (position.x() >= at.mask && std::cmp_less(lane, wave().size())) {
        hit.lane = static_cast<std::uint32_t>(lane);
    }
    return hit;
}

void LanesView::resizeEvent(QResizeEvent* event) {
    QAbstractScrollArea::resizeEvent(event);
    fitScrollBars();
    revealCursor();
}

void LanesView::showEvent(QShowEvent* event) {
    QAbstractScrollArea::showEvent(event);
    fitScrollBars();
    revealCursor();
}

void LanesView::keyPressEvent(QKeyEvent* event) {
    if (execution_.executed() == nullptr || (event->modifiers() & ~Qt::KeypadModifier) != Qt::NoModifier) {
        QAbstractScrollArea::keyPressEvent(event);
        return;
    }
    const auto moveBy = [this](int rows) {
        execution_.goToWaveTime(static_cast<Time>(std::max(static_cast<int>(execution_.waveTime()) + rows, 0)));
    };
    switch (event->key()) {
    case Qt::Key_Up: moveBy(-1); break;
    case Qt::Key_Down: moveBy(1); break;
    case Qt::Key_PageUp: moveBy(-visibleRows()); break;
    case Qt::Key_PageDown: moveBy(visibleRows()); break;
    case Qt::Key_Home: execution_.goToWaveTime(0); break;
    case Qt::Key_End: execution_.goToWaveTime(UINT32_MAX); break;
    case Qt::Key_Left: moveToLane(std::max(lane_, 1U) - 1); break;
    case Qt::Key_Right: moveToLane(lane_ + 1); break;
    case Qt::Key_Return:
    case Qt::Key_Enter: followLane(); break;
    default: QAbstractScrollArea::keyPressEvent(event);
    }
}

void LanesView::mousePressEvent(QMouseEvent* event) {
    const Hit hit = hitAt(event->pos());
    lane_ = hit.lane.value_or(lane_);
    if (hit.time) {
        execution_.goToWaveTime(*hit.time);
    } else {
        revealCursor();
    }
}

void LanesView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (hitAt(event->pos()).lane) {
        followLane();
    }
}

bool LanesView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QAbstractScrollArea::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const Hit hit = hitAt(help->pos());
    QString tip;
    if (hit.time) {
        tip = hit.lane ? laneSentence(*execution_.executed(), *hit.time, *hit.lane)
                       : toQString(momentText(wave(), *hit.time).text());
    } else if (hit.lane) {
        tip = tr("Double-click to follow this lane");
    }
    QToolTip::showText(help->globalPos(), tip.isEmpty() ? tip : plainToolTip(tip), viewport());
    return true;
}

} // namespace phiscope::views
