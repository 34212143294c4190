#include "views/common/styled_painter.h"

#include "views/common/workspace.h"

#include <QPainter>

namespace phiscope::views {
namespace {

bool isProse(text::Style style) {
    return style == text::Style::Plain || style == text::Style::Comment || style == text::Style::Error;
}

QString shown(std::string_view piece) {
    constexpr std::size_t longest = StyledPainter::longestPiece;
    const QString text = toQString(piece.substr(0, longest)).replace(u'\n', u'↵').replace(u'\t', u' ');
    return piece.size() > longest ? text + u'…' : text;
}

qreal pitchOf(const QFontMetricsF& metrics) {
    const qreal narrow = metrics.horizontalAdvance(u'i');
    return narrow == metrics.horizontalAdvance(u'W') ? narrow : 0;
}

} // namespace

StyledPainter::StyledPainter(const Workspace& workspace, const QFont& font) : StyledPainter(workspace, font, font) {}

StyledPainter::StyledPainter(const Workspace& workspace, const QFont& prose, const QFont& code)
    : workspace_(&workspace), proseFont_(prose), proseMetrics_(prose), font_(code), metrics_(code),
      prosePitch_(pitchOf(proseMetrics_)), pitch_(pitchOf(metrics_)) {}

qreal StyledPainter::advanceOf(std::string_view piece, text::Style style) const {
    // Shaping a piece costs as much as painting it, and code needs none.
    const qreal pitch = isProse(style) ? prosePitch_ : pitch_;
    if (pitch > 0 && piece.size() <= longestPiece &&
        std::ranges::all_of(piece, [](char each) { return each >= ' ' && each <= '~'; })) {
        return pitch * static_cast<qreal>(piece.size());
    }
    return (isProse(style) ? proseMetrics_ : metrics_).horizontalAdvance(shown(piece));
}

qreal StyledPainter::baseline(const QRectF& box) const {
    return qRound(box.center().y() + (metrics_.ascent() - metrics_.descent()) / 2);
}

qreal StyledPainter::width(const text::StyledText& line) const {
    return offsetOf(line, line.text().size());
}

bool StyledPainter::isWiderThan(const text::StyledText& line, qreal room) const {
    return std::ranges::any_of(line.spans(), [&](const text::Span& span) {
        room -= advanceOf(line.textOf(span), span.style);
        return room < 0;
    });
}

qreal StyledPainter::offsetOf(const text::StyledText& line, std::size_t byte) const {
    qreal total = 0;
    for (const text::Span& span : line.spans()) {
        if (span.begin < byte) {
            total += advanceOf(line.textOf(span).substr(0, byte - span.begin), span.style);
        }
    }
    return total;
}

void StyledPainter::paint(QPainter& painter, const QRectF& box, const text::StyledText& line) const {
    const report::Palette& palette = workspace_->palette();
    const qreal baseline = this->baseline(box);
    const qreal ellipsis = metrics_.horizontalAdvance(u'…');
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    qreal x = box.left();
    for (const text::Span& span : line.spans()) {
        painter.setFont(isProse(span.style) ? proseFont_ : font_);
        QString piece = shown(line.textOf(span));
        qreal advance = advanceOf(line.textOf(span), span.style);
        const qreal room = box.right() + 0.5 - x;
        const bool isCut = advance > room || (advance + ellipsis > room && isWiderThan(line, box.width() + 0.5));
        if (isCut) {
            piece = QFontMetricsF(painter.font()).elidedText(piece + QStringLiteral("……"), Qt::ElideRight, room);
            advance = advanceOf(piece.toStdString(), span.style);
        }
        if (span.ref != text::Ref() && span.ref == workspace_->selection()) {
            painter.setPen(blend(palette.selectedFill, palette.accent, 0.45F));
            painter.setBrush(toColor(palette.selectedFill));
            const qreal top = baseline - qRound(metrics_.ascent());
            painter.drawRoundedRect(
                QRectF(qRound(x) - 1.5, top - 0.5, qRound(advance) + 3, qRound(metrics_.height()) + 1), 3, 3);
        }
        painter.setPen(toColor(palette.ink(span.style)));
        if (piece != u" ") {
            painter.drawText(QPointF(x, baseline), piece);
        }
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
        const qreal advance = advanceOf(line.textOf(span), span.style);
        if (x >= 0 && x < advance) {
            return span.ref;
        }
        x -= advance;
    }
    return {};
}

std::vector<text::StyledText> StyledPainter::wrap(const text::StyledText& line, qreal width) const {
    std::vector<text::StyledText> lines(1);
    // A word may reach over several spans, as a name and the comma after it do.
    text::StyledText word;
    qreal used = 0;
    const auto placeWord = [&] {
        const qreal advance = this->width(word);
        if (used > 0 && used + advance > width) {
            lines.emplace_back();
            used = 0;
        }
        lines.back().add(std::exchange(word, {}));
        used += advance;
    };
    for (const text::Span& span : line.spans()) {
        for (std::string_view rest = line.textOf(span); !rest.empty();) {
            const std::size_t length = std::min(rest.find(' '), rest.size() - 1) + 1;
            word.add(rest.substr(0, length), span.style, span.ref);
            if (rest[length - 1] == ' ') {
                placeWord();
            }
            rest.remove_prefix(length);
            if (lines.size() > mostWrappedLines) {
                lines.back() = text::StyledText().add("…", text::Style::Comment);
                return lines;
            }
        }
    }
    placeWord();
    return lines;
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
