#include "views/lines/line_painter.h"

#include "views/common/breakpoints.h"
#include "views/common/workspace.h"

#include "views/common/notes.h"
#include <QApplication>
#include <QPainter>
#include <QWidget>

#include <algorithm>

namespace phiscope::views {
namespace {

constexpr int edge = 6;
/// Room for a breakpoint's dot, left of the gutter.
constexpr int dotWidth = 7;
constexpr int indent = 14;
constexpr int markWidth = 14;
constexpr int detailWidth = 14;
/// What a line that wraps gives back of its padding, so that its parts stand closer than separate lines.
constexpr int tightening = 2;

void paintFoldMark(QPainter& painter, QPointF center, Fold fold, const QColor& ink) {
    const QPolygonF chevron = fold == Fold::Open ? QPolygonF({{-3, -1.5}, {0, 1.5}, {3, -1.5}})
                                                 : QPolygonF({{-1.5, -3}, {1.5, 0}, {-1.5, 3}});
    painter.setPen(QPen(ink, 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(chevron.translated(center));
}

/// The one of a line's references whose light it takes.
text::Ref brightestOf(const Line& line, const Workspace& workspace) {
    const auto brightness = [&](const text::Ref& ref) {
        if (ref == workspace.selection()) {
            return 3;
        }
        if (workspace.stepSubjects().contains(ref)) {
            return 2;
        }
        return workspace.relatives().contains(ref) ? 1 : 0;
    };
    const auto part = std::ranges::max_element(line.parts, {}, brightness);
    return part != line.parts.end() && brightness(*part) > brightness(line.ref) ? *part : line.ref;
}

} // namespace

LinePainter::LinePainter(const LineModel& model, const QWidget* viewport)
    : model_(model), viewport_(viewport), code_(model.workspace()),
      prose_(model.workspace(), QApplication::font(), codeFont()),
      digitWidth_(code_.metrics().horizontalAdvance(u'0')) {}

void LinePainter::takeFonts() {
    gutterFont_ = codeFont();
    code_ = StyledPainter(model_.workspace());
    prose_ = StyledPainter(model_.workspace(), QApplication::font(), codeFont());
    digitWidth_ = code_.metrics().horizontalAdvance(u'0');
}

const report::Note* LinePainter::noteOn(const Line& line) const {
    const Notes& notes = model_.workspace().notes();
    auto number = notes.find({line.step ? text::Ref() : line.ref, line.step});
    for (auto part = line.parts.begin(); part != line.parts.end() && !number; ++part) {
        number = notes.find({*part, {}});
    }
    return number ? &notes.all()[*number].note : nullptr;
}

std::optional<text::Ref> LinePainter::breakpointOn(const Line& line) const {
    const auto isMarked = [&](const text::Ref& ref) { return model_.workspace().breakpoints().marks(ref); };
    if (isMarked(line.ref)) {
        return line.ref;
    }
    const auto part = std::ranges::find_if(line.parts, isMarked);
    return part == line.parts.end() ? std::nullopt : std::optional(*part);
}

int LinePainter::lineHeight() const {
    return qRound(code_.metrics().height()) + 5;
}

int LinePainter::gutterRight() const {
    const int digits = qRound(model_.gutterWidth() * digitWidth_);
    return edge + (model_.takesBreakpoints() ? dotWidth : 0) + (digits > 0 ? digits + 2 : 0);
}

int LinePainter::nestingLeft() const {
    return gutterRight() + (model_.hasDetails() ? detailWidth : 0);
}

int LinePainter::textLeft(const Line& line) const {
    return nestingLeft() + markWidth + line.depth * indent;
}

std::vector<text::StyledText> LinePainter::layOut(const Line& line) const {
    constexpr int narrowest = 140;
    const int room = std::max(viewport_->width() - textLeft(line) - edge, narrowest);
    return line.wraps ? painterFor(line).wrap(line.text, room) : std::vector{line.text};
}

int LinePainter::heightOf(const Line& line) const {
    const int parts = line.wraps ? static_cast<int>(layOut(line).size()) : 1;
    return parts * (lineHeight() - tightening) + tightening + (line.tone == Tone::Heading ? edge : 0);
}

int LinePainter::widthOf(const Line& line) const {
    const bool isLabel = line.tone == Tone::Heading || line.tone == Tone::Command;
    return line.wraps || isLabel ? 0 : textLeft(line) + qCeil(painterFor(line).width(line.text)) + edge;
}

bool LinePainter::isOnFoldMark(const Line& line, QPoint position) const {
    return position.x() < textLeft(line) && position.x() >= textLeft(line) - markWidth - 2;
}

bool LinePainter::isOnDetailMark(QPoint position) const {
    return position.x() >= gutterRight() && position.x() < nestingLeft();
}

text::Ref LinePainter::linkAt(const Line& line, QPoint position) const {
    const std::vector<text::StyledText> parts = layOut(line);
    const auto part = static_cast<std::size_t>(position.y() / (lineHeight() - tightening));
    return painterFor(line).refAt(parts[std::min(part, parts.size() - 1)], position.x() - textLeft(line));
}

QPoint LinePainter::positionOf(const Line& line, const QString& text) const {
    const std::size_t found = line.text.text().find(text.toStdString());
    std::size_t offset = found == std::string::npos ? 0 : found;
    QPoint position(textLeft(line) + 2, lineHeight() / 2);
    for (const text::StyledText& part : layOut(line)) {
        if (offset < part.text().size()) {
            return position + QPoint(qRound(painterFor(line).offsetOf(part, offset)), 0);
        }
        offset -= part.text().size();
        position.ry() += lineHeight() - tightening;
    }
    return position;
}

void LinePainter::paint(QPainter& painter, const QRect& row, const Line& line, Fold fold, bool hasCursor) const {
    painter.save();
    paintBackground(painter, row, line);
    paintGutter(painter, row, line);
    paintDetailMark(painter, row, line);
    paintNesting(painter, row, line, fold);
    paintText(painter, row, line, fold);
    if (const report::Note* note = noteOn(line)) {
        const QRectF badge(viewport_->width() - lineHeight() - 2, row.top() + 1, lineHeight(), lineHeight() - 2);
        const report::Palette& palette = model_.workspace().palette();
        painter.setOpacity(1);
        painter.setPen(Qt::NoPen);
        painter.setBrush(toColor(palette.olive));
        painter.drawRoundedRect(badge, 4, 4);
        painter.setPen(toColor(palette.base));
        painter.drawText(badge, Qt::AlignCenter, note->text.empty() ? "⚑" : "✎");
    }
    if (hasCursor) {
        painter.setOpacity(1);
        painter.setPen(toColor(model_.workspace().palette().accent));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(QRectF(row).adjusted(0.5, 0.5, -0.5, -0.5));
    }
    painter.restore();
}

void LinePainter::paintBackground(QPainter& painter, const QRect& row, const Line& line) const {
    const Workspace& workspace = model_.workspace();
    const report::Palette& palette = workspace.palette();
    const auto fillWithBar = [&](report::Rgb fill, report::Rgb bar) {
        painter.fillRect(row, toColor(fill));
        painter.fillRect(QRect(row.topLeft(), QSize(4, row.height())), toColor(bar));
    };
    switch (line.tone) {
    case Tone::Added:
    case Tone::Removed: {
        const report::Rgb fill = line.tone == Tone::Added ? palette.addedFill : palette.removedFill;
        fillWithBar(fill, workspace.relatives().contains(line.ref) ? palette.accent : fill);
        return;
    }
    case Tone::Warning: fillWithBar(palette.removedFill, palette.orange); return;
    case Tone::Error: fillWithBar(palette.errorFill, palette.error); return;
    case Tone::Selected: fillWithBar(palette.selectedFill, palette.accent); return;
    default: break;
    }
    if (!line.step) {
        paintEmphasis(painter, row, workspace, brightestOf(line, workspace));
    } else if (line.step == workspace.step()) {
        fillWithBar(palette.stepFill, palette.step);
    }
}

void LinePainter::paintGutter(QPainter& painter, const QRect& row, const Line& line) const {
    const report::Palette& palette = model_.workspace().palette();
    const int left = edge + (model_.takesBreakpoints() ? dotWidth : 0);
    const QRect gutter(row.left() + left, row.top(), gutterRight() - left - 2, lineHeight());
    if (line.meter > 0) {
        painter.fillRect(QRect(gutter.topLeft(), QSize(qCeil(line.meter * gutter.width()), row.height())),
                         blend(palette.base, palette.teal, 0.24F));
    }
    if (line.isInRange) {
        painter.fillRect(gutter.right() + 2, row.top(), 2, row.height(), toColor(palette.accent));
    }
    if (!line.gutter.isEmpty()) {
        painter.setFont(gutterFont_);
        painter.setPen(blend(palette.base, palette.muted, line.meter > 0 ? 1.0F : 0.8F));
        painter.drawText(
            QPointF(gutter.right() + 1 - static_cast<qreal>(line.gutter.size()) * digitWidth_, code_.baseline(gutter)),
            line.gutter);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    const Breakpoints& breakpoints = model_.workspace().breakpoints();
    if (model_.takesBreakpoints() && (line.step ? breakpoints.stopsAt(line.step) : breakpointOn(line).has_value())) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(toColor(palette.error));
        painter.drawEllipse(QPointF(row.left() + 8.5, row.top() + lineHeight() / 2.0), 3.5, 3.5);
    }
}

void LinePainter::paintNesting(QPainter& painter, const QRect& row, const Line& line, Fold fold) const {
    const report::Palette& palette = model_.workspace().palette();
    const int firstMark = row.left() + nestingLeft() + markWidth / 2;
    for (int level = 0; model_.hasGuides() && level < line.depth && firstMark + level * indent < row.right(); ++level) {
        painter.fillRect(firstMark + level * indent, row.top(), 1, row.height(), toColor(palette.border));
    }
    const QPointF mark(firstMark + line.depth * indent + 0.5, row.top() + lineHeight() / 2.0);
    if (fold != Fold::None) {
        paintFoldMark(painter, mark, fold, toColor(palette.muted));
    } else if (model_.gutterWidth() == 0 && (line.tone == Tone::Added || line.tone == Tone::Removed)) {
        painter.setPen(QPen(toColor(palette.text), 1.2));
        painter.drawLine(mark - QPointF(3, 0), mark + QPointF(3, 0));
        if (line.tone == Tone::Added) {
            painter.drawLine(mark - QPointF(0, 3), mark + QPointF(0, 3));
        }
    } else if (line.tone == Tone::Command) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(toColor(palette.accent));
        painter.drawPolygon(QPolygonF({{-3, -4}, {4, 0}, {-3, 4}}).translated(mark - QPointF(1, 0)));
    }
}

void LinePainter::paintDetailMark(QPainter& painter, const QRect& row, const Line& line) const {
    if (line.detail == Fold::None) {
        return;
    }
    const report::Palette& palette = model_.workspace().palette();
    const QPoint centre(row.left() + gutterRight() + detailWidth / 2 + 2, row.top() + lineHeight() / 2);
    const QColor ink = blend(palette.base, palette.muted, line.detail == Fold::Open ? 1.0F : 0.6F);
    painter.fillRect(centre.x() - 3, centre.y(), 7, 1, ink);
    if (line.detail == Fold::Closed) {
        painter.fillRect(centre.x(), centre.y() - 3, 1, 7, ink);
    }
}

void LinePainter::paintLitParts(QPainter& painter, const QRectF& box, const Line& line) const {
    const Workspace& workspace = model_.workspace();
    painter.setPen(Qt::NoPen);
    painter.setBrush(blend(workspace.palette().base, workspace.palette().accent, 0.25F));
    for (const text::Span& span : line.text.spans()) {
        if (workspace.relatives().contains(span.ref) && std::ranges::find(line.parts, span.ref) != line.parts.end()) {
            const qreal left = code_.offsetOf(line.text, span.begin);
            const qreal right = code_.offsetOf(line.text, span.begin + span.length);
            painter.drawRoundedRect(QRectF(box.left() + left, box.top() + 2, right - left, box.height() - 4), 3, 3);
        }
    }
}

void LinePainter::paintText(QPainter& painter, const QRect& row, const Line& line, Fold fold) const {
    const report::Palette& palette = model_.workspace().palette();
    // A heading stands out to the left of the gutter.
    const int left = line.tone == Tone::Heading ? edge + 4 : textLeft(line);
    QRectF box(row.left() + left, row.top(), row.width() - left - 2, lineHeight());
    if (line.tone == Tone::Heading || line.tone == Tone::Command) {
        QFont font = QApplication::font();
        font.setBold(line.tone == Tone::Heading);
        painter.setFont(font);
        painter.setPen(toColor(line.tone == Tone::Heading ? palette.muted : palette.blue));
        box.moveBottom(row.bottom() + 1);
        const QString label = QFontMetricsF(font).elidedText(toQString(line.text.text()), Qt::ElideRight, box.width());
        painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine, label);
        return;
    }
    if (!line.note.empty()) {
        const qreal noteLeft =
            viewport_->width() - edge - 2 - prose_.width(line.note) - (noteOn(line) != nullptr ? lineHeight() : 0);
        if (!painterFor(line).isWiderThan(line.text, noteLeft - box.left() - edge)) {
            prose_.paint(painter, QRectF(noteLeft, box.top(), viewport_->width(), box.height()), line.note);
        }
    } else if (fold == Fold::Closed && !line.isProse) {
        code_.paint(painter, box.adjusted(code_.width(line.text), 0, 0, 0), styled(" …", text::Style::Comment));
    }
    if (!line.parts.empty()) {
        paintLitParts(painter, box, line);
    }
    painter.setOpacity(line.tone == Tone::Faded ? 0.55 : 1.0);
    for (const text::StyledText& part : layOut(line)) {
        paintHighlights(painter, box, painterFor(line), part);
        painterFor(line).paint(painter, box, part);
        box.translate(0, lineHeight() - tightening);
    }
}

void LinePainter::paintHighlights(QPainter& painter, const QRectF& box, const StyledPainter& font,
                                  const text::StyledText& text) const {
    if (highlight_.isEmpty()) {
        return;
    }
    const QString whole = toQString(text.text());
    const auto xOf = [&](qsizetype at) {
        return qRound(box.left() + font.offsetOf(text, whole.left(at).toUtf8().size()));
    };
    painter.setPen(toColor(model_.workspace().palette().olive));
    painter.setBrush(Qt::NoBrush);
    for (qsizetype at = whole.indexOf(highlight_, 0, Qt::CaseInsensitive);
         at >= 0 && at < StyledPainter::longestPiece && xOf(at) < box.right();
         at = whole.indexOf(highlight_, at + highlight_.size(), Qt::CaseInsensitive)) {
        const int width = xOf(at + highlight_.size()) - xOf(at);
        painter.drawRoundedRect(QRectF(xOf(at) - 1.5, box.top() + 1.5, width + 3, box.height() - 3), 2, 2);
    }
}

} // namespace phiscope::views
