#include "views/common/styled_painter.h"

#include "views/common/workspace.h"

#include <QPainter>

namespace phiscope::views {

StyledPainter::StyledPainter(const Workspace& workspace, const QFont& font)
    : workspace_(&workspace), font_(font), metrics_(font) {}

qreal StyledPainter::width(const text::StyledText& line) const {
    qreal total = 0;
    for (const text::Span& span : line.spans()) {
        total += metrics_.horizontalAdvance(toQString(line.textOf(span)));
    }
    return total;
}

void StyledPainter::paint(QPainter& painter, const QRectF& box, const text::StyledText& line) const {
    const report::Palette& palette = workspace_->palette();
    const qreal baseline = qRound(box.center().y() + (metrics_.ascent() - metrics_.descent()) / 2);
    const qreal ellipsis = metrics_.horizontalAdvance(u'…');
    painter.save();
    painter.setFont(font_);
    painter.setRenderHint(QPainter::Antialiasing);
    qreal x = box.left();
    for (const text::Span& span : line.spans()) {
        QString piece = toQString(line.textOf(span));
        qreal advance = metrics_.horizontalAdvance(piece);
        const qreal room = box.right() + 0.5 - x;
        const bool isCut = advance > room || (advance + ellipsis > room && width(line) > box.width() + 0.5);
        if (isCut) {
            piece = metrics_.elidedText(piece + u"……", Qt::ElideRight, room);
            advance = metrics_.horizontalAdvance(piece);
        }
        if (span.ref != text::Ref() && span.ref == workspace_->selection()) {
            painter.setPen(blend(palette.selectedFill, palette.accent, 0.45F));
            painter.setBrush(toColor(palette.selectedFill));
            const qreal top = baseline - qRound(metrics_.ascent());
            painter.drawRoundedRect(
                QRectF(qRound(x) - 1.5, top - 0.5, qRound(advance) + 3, qRound(metrics_.height()) + 1), 3, 3);
        }
        painter.setPen(toColor(palette.ink(span.style)));
        painter.drawText(QPointF(x, baseline), piece);
        if (span.style == text::Style::Carried) {
            painter.setPen(QPen(toColor(palette.ink(span.style)), 1, Qt::DotLine));
            painter.drawLine(QLineF(x, baseline + 2.5, x + advance, baseline + 2.5));
        }
        if (isCut) {
            break;
        }
        x += advance;
    }
    painter.restore();
}

text::Ref StyledPainter::refAt(const text::StyledText& line, qreal x) const {
    for (const text::Span& span : line.spans()) {
        const qreal advance = metrics_.horizontalAdvance(toQString(line.textOf(span)));
        if (x >= 0 && x < advance) {
            return span.ref;
        }
        x -= advance;
    }
    return {};
}

void paintEmphasis(QPainter& painter, const QRectF& row, const Workspace& workspace, const text::Ref& ref) {
    if (ref == text::Ref()) {
        return;
    }
    const report::Palette& palette = workspace.palette();
    const bool isAtStep = workspace.stepSubjects().contains(ref);
    if (ref == workspace.selection()) {
        painter.fillRect(row, toColor(palette.selectedFill));
    } else if (isAtStep) {
        painter.fillRect(row, toColor(palette.stepFill));
    } else if (workspace.relatives().contains(ref)) {
        painter.fillRect(row, toColor(palette.relatedFill));
    }
    if (isAtStep) {
        painter.fillRect(QRectF(row.topLeft(), QSizeF(4, row.height())), toColor(palette.step));
    } else if (workspace.relatives().contains(ref)) {
        painter.fillRect(QRectF(row.topLeft(), QSizeF(2, row.height())), toColor(palette.accent));
    }
}

void paintPlaceholder(QPainter& painter, const QRect& area, const Workspace& workspace, const QString& text) {
    painter.setPen(toColor(workspace.palette().muted));
    painter.drawText(area.adjusted(24, 8, -24, -8), Qt::AlignCenter | Qt::TextWordWrap, text);
}

} // namespace phiscope::views
