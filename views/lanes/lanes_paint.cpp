// The part of the lanes view that paints. Only the rows and lanes in sight cost anything.

#include "views/lanes/lanes_view.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/lanes/lane_words.h"

#include <QPainter>
#include <QScrollBar>

namespace phiscope::views {

void LanesView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    const report::Palette& palette = execution_.workspace().palette();
    painter.fillRect(viewport()->rect(), toColor(palette.base));
    if (execution_.executed() == nullptr) {
        paintPlaceholder(painter, viewport()->rect(), execution_.workspace(),
                         tr("Pick a pixel or an invocation to see all the lanes of its wave."));
        return;
    }
    const Columns at = columns();
    const auto first = static_cast<Time>(verticalScrollBar()->value());
    const auto end = static_cast<Time>(std::min<std::size_t>(first + visibleRows() + 1, wave().moments().size()));
    for (Time time = first; time < end; ++time) {
        const QRect row(0, cellRect(time, 0).top(), viewport()->width(), rowHeight());
        if (time == execution_.waveTime()) {
            painter.fillRect(row, toColor(palette.stepFill));
            painter.fillRect(QRect(row.topLeft(), QSize(3, row.height())), toColor(palette.step));
        }
        if (time > 0 && wave().lanesAt(time).active != wave().lanesAt(time - 1).active) {
            painter.fillRect(QRect(row.topLeft(), QSize(row.width(), 1)), toColor(palette.border));
        }
        paintCode(painter, time, row);
        paintMask(painter, time, row);
        painter.setClipRect(at.values, 0, at.lanes * at.cell, viewport()->height());
        paintCells(painter, time);
        painter.setClipping(false);
    }
    paintHeader(painter);
}

void LanesView::paintHeader(QPainter& painter) const {
    const report::Palette& palette = execution_.workspace().palette();
    const Columns at = columns();
    const int height = rowHeight();
    painter.fillRect(0, 0, viewport()->width(), height, toColor(palette.window));
    painter.fillRect(0, height - 1, viewport()->width(), 1, toColor(palette.border));
    painter.setFont(font());
    painter.setPen(toColor(palette.muted));
    painter.drawText(QRect(0, 0, at.code - 6, height), Qt::AlignRight | Qt::AlignVCenter, tr("line"));
    painter.drawText(QRect(at.code, 0, at.mask - at.code, height), Qt::AlignVCenter, tr("instruction"));
    painter.drawText(QRect(at.mask, 0, at.values - at.mask, height), Qt::AlignVCenter, tr("mask"));
    painter.setClipRect(at.values, 0, at.lanes * at.cell, height);
    for (std::uint32_t lane = 0; lane < wave().size(); ++lane) {
        const QRect cell(cellRect(0, lane).left(), 0, at.cell, height - 1);
        const bool isOwn = lane == wave().recordedLane();
        if (isOwn) {
            painter.fillRect(cell, toColor(palette.selectedFill));
        }
        painter.setPen(toColor(isOwn ? palette.text : palette.muted));
        painter.drawText(cell.adjusted(0, 0, -5, 0), Qt::AlignRight | Qt::AlignVCenter,
                         (lane == 0 && at.cell > 42 ? tr("lane %1") : QString("%1")).arg(lane));
    }
}

void LanesView::paintCode(QPainter& painter, Time time, const QRect& row) const {
    const Columns at = columns();
    const std::uint32_t line = lineOfMoment(*execution_.executed(), time);
    if (line != 0 && (std::cmp_equal(time, verticalScrollBar()->value()) ||
                      line != lineOfMoment(*execution_.executed(), time - 1))) {
        painter.setFont(codeFont());
        painter.setPen(toColor(execution_.workspace().palette().muted));
        painter.drawText(QRect(0, row.top(), at.code - 6, row.height()), Qt::AlignRight | Qt::AlignVCenter,
                         QString::number(line));
    }
    StyledPainter(execution_.workspace())
        .paint(painter, QRectF(at.code, row.top(), at.mask - at.code - 6, row.height()), momentText(wave(), time));
}

/// A lane at work is a full bar, a helper half of one, and a lane that is off a stub.
void LanesView::paintMask(QPainter& painter, Time time, const QRect& row) const {
    const report::Palette& palette = execution_.workspace().palette();
    const Columns at = columns();
    const eval::WaveRecording::Lanes& lanes = wave().lanesAt(time);
    for (std::uint32_t lane = 0; lane < wave().size(); ++lane) {
        QRect bar(at.mask + static_cast<int>(lane) * at.pitch, row.top() + 3, std::max(at.pitch - 1, 1),
                  row.height() - 5);
        if (!lanes.active[lane]) {
            bar.setTop(bar.bottom() - 1);
        } else if (lanes.helpers[lane]) {
            bar.setTop(bar.center().y());
        }
        const float strength = lane == wave().recordedLane() ? 1 : 0.55F;
        painter.fillRect(bar, lanes.active[lane] ? blend(palette.base, palette.accent, strength)
                                                 : blend(palette.base, palette.muted, 0.5F));
    }
}

void LanesView::paintCells(QPainter& painter, Time time) const {
    const report::Palette& palette = execution_.workspace().palette();
    const eval::WaveRecording::Lanes& lanes = wave().lanesAt(time);
    const std::uint32_t first = firstLane();
    const std::uint32_t end = std::min(wave().size(), first + static_cast<std::uint32_t>(columns().lanes));
    for (std::uint32_t lane = first; lane < end && wave().moments()[time].kind != eval::Moment::Kind::End; ++lane) {
        if (lanes.active[lane]) {
            paintValue(painter, time, lane);
            continue;
        }
        // Neighbours that are off for one reason share its words.
        const eval::WaveRecording::Idle why = wave().idlenessOf(lane, lanes).why;
        QRect area = cellRect(time, lane);
        while (lane + 1 < end && wave().idlenessOf(lane + 1, lanes).why == why) {
            area |= cellRect(time, ++lane);
        }
        area.adjust(1, 1, 0, 0);
        painter.fillRect(area, blend(palette.base, palette.text, 0.06F));
        painter.setFont(font());
        painter.setPen(toColor(palette.muted));
        const QString words = toQString(eval::nameOf(why));
        painter.drawText(area, Qt::AlignCenter,
                         fontMetrics().horizontalAdvance(words) + 4 < area.width() ? words : shortNameOf(why));
    }
    if (time == execution_.waveTime()) {
        painter.setPen(toColor(palette.accent));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(cellRect(time, lane_).adjusted(0, 0, -1, -1));
    }
}

void LanesView::paintValue(QPainter& painter, Time time, std::uint32_t lane) const {
    const report::Palette& palette = execution_.workspace().palette();
    QRect cell = cellRect(time, lane).adjusted(1, 1, 0, 0);
    // Every third colour, since the second is the amber of the current row.
    if (const std::optional<std::uint32_t> choice = wave().choiceOf(time, lane)) {
        painter.fillRect(cell,
                         blend(palette.base, report::seriesColors[3 * *choice % report::seriesColors.size()], 0.2F));
    }
    cell.adjust(1, 0, -4, 0);
    const qreal character = QFontMetricsF(codeFont()).horizontalAdvance(u'0');
    auto room = static_cast<int>(cell.width() / character);
    const QString exact = valueOf(wave(), time, lane, eval::Recording::Digits::All);
    if (const QString edge = edgeOf(wave(), time, lane); !edge.isEmpty()) {
        QFont small = codeFont();
        small.setPixelSize(std::max(QFontInfo(small).pixelSize() * 3 / 4, 8));
        // The value comes first, since the cell's colour tells the edges apart too.
        constexpr int enough = 6;
        const auto beside =
            static_cast<int>((cell.width() - QFontMetrics(small).horizontalAdvance(edge) - 2) / character);
        if (beside >= enough || roundedTo(exact, 4).size() <= beside) {
            painter.setFont(small);
            painter.setPen(toColor(palette.muted));
            painter.drawText(cell, Qt::AlignVCenter, edge);
            room = beside;
        }
    }
    const QString usual = valueOf(wave(), time, lane, eval::Recording::Digits::Few);
    painter.setFont(codeFont());
    painter.setPen(toColor(wave().lanesAt(time).helpers[lane] ? palette.muted : palette.text));
    painter.drawText(cell, Qt::AlignRight | Qt::AlignVCenter, usual.size() <= room ? usual : fittedTo(exact, room));
}

} // namespace phiscope::views
