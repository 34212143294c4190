#include "views/lines/line_delegate.h"

#include "views/common/workspace.h"

#include <QApplication>
#include <QPainter>

namespace phiscope::views {
namespace {

constexpr int edge = 6;
constexpr int indent = 14;
constexpr int markWidth = 14;
/// What a line that wraps gives back of its padding, so that its parts stand closer than separate lines.
constexpr int tightening = 2;

void paintFoldMark(QPainter& painter, QPointF center, Fold fold, const QColor& ink) {
    const QPolygonF chevron = fold == Fold::Open ? QPolygonF({{-3, -1.5}, {0, 1.5}, {3, -1.5}})
                                                 : QPolygonF({{-1.5, -3}, {1.5, 0}, {-1.5, 3}});
    painter.setPen(QPen(ink, 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(chevron.translated(center));
}

} // namespace

LineDelegate::LineDelegate(const LineModel& model, QWidget* viewport)
    : QAbstractItemDelegate(viewport), model_(model), viewport_(viewport), code_(model.workspace()),
      prose_(model.workspace(), QApplication::font(), codeFont()) {}

int LineDelegate::lineHeight() const {
    return qRound(code_.metrics().height()) + 5;
}

int LineDelegate::gutterRight() const {
    return edge + qRound(model_.gutterWidth() * code_.metrics().horizontalAdvance(u'0'));
}

int LineDelegate::textLeft(const Line& line) const {
    return gutterRight() + markWidth + line.depth * indent;
}

std::vector<text::StyledText> LineDelegate::layOut(const Line& line) const {
    constexpr int narrowest = 140;
    const int room = std::max(viewport_->width() - textLeft(line) - edge, narrowest);
    return line.wraps ? painterFor(line).wrap(line.text, room) : std::vector{line.text};
}

QSize LineDelegate::sizeOf(const Line& line) const {
    const std::vector<text::StyledText> parts = layOut(line);
    qreal width = 0;
    for (const text::StyledText& part : parts) {
        width = std::max(width, painterFor(line).width(part));
    }
    const int height = static_cast<int>(parts.size()) * (lineHeight() - tightening) + tightening;
    return {textLeft(line) + qCeil(width) + edge, line.tone == Tone::Heading ? height + edge : height};
}

QSize LineDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& row) const {
    return sizeOf(model_.lineAt(model_.indexOfRow(row.row())));
}

bool LineDelegate::isOnFoldMark(const Line& line, QPoint position) const {
    return position.x() < textLeft(line) && position.x() >= textLeft(line) - markWidth - edge;
}

text::Ref LineDelegate::linkAt(const Line& line, QPoint position) const {
    const std::vector<text::StyledText> parts = layOut(line);
    const auto part = static_cast<std::size_t>(position.y() / (lineHeight() - tightening));
    return painterFor(line).refAt(parts[std::min(part, parts.size() - 1)], position.x() - textLeft(line));
}

QPoint LineDelegate::positionOf(const Line& line, const QString& text) const {
    const std::size_t found = line.text.text().find(text.toStdString());
    std::size_t offset = found == std::string::npos ? 0 : found;
    QPoint position(textLeft(line) + 3, lineHeight() / 2);
    for (const text::StyledText& part : layOut(line)) {
        if (offset < part.text().size()) {
            return position + QPoint(qRound(painterFor(line).offsetOf(part, offset)), 0);
        }
        offset -= part.text().size();
        position.ry() += lineHeight() - tightening;
    }
    return position;
}

void LineDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& row) const {
    const int index = model_.indexOfRow(row.row());
    const Line line = model_.lineAt(index);
    painter->save();
    paintBackground(*painter, option.rect, line);
    paintMargin(*painter, option.rect, line, model_.foldAt(index));
    paintText(*painter, option.rect, line);
    const bool hasCursor = option.state.testFlag(QStyle::State_HasFocus);
    if (hasCursor && viewport_->window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter->setOpacity(1);
        painter->setPen(toColor(model_.workspace().palette().accent));
        painter->setBrush(Qt::NoBrush);
        painter->drawRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5));
    }
    painter->restore();
}

void LineDelegate::paintBackground(QPainter& painter, const QRect& row, const Line& line) const {
    const Workspace& workspace = model_.workspace();
    const report::Palette& palette = workspace.palette();
    const auto fillWithBar = [&](report::Rgb fill, report::Rgb bar) {
        painter.fillRect(row, toColor(fill));
        painter.fillRect(QRect(row.topLeft(), QSize(4, row.height())), toColor(bar));
    };
    switch (line.tone) {
    case Tone::Added: painter.fillRect(row, toColor(palette.addedFill)); break;
    case Tone::Removed: painter.fillRect(row, toColor(palette.removedFill)); break;
    case Tone::Warning: fillWithBar(palette.removedFill, palette.orange); return;
    case Tone::Error: fillWithBar(palette.errorFill, palette.error); return;
    default: break;
    }
    if (!line.step) {
        paintEmphasis(painter, row, workspace, line.ref);
    } else if (line.step == workspace.step()) {
        fillWithBar(palette.stepFill, palette.step);
    }
}

void LineDelegate::paintMargin(QPainter& painter, const QRect& row, const Line& line, Fold fold) const {
    const report::Palette& palette = model_.workspace().palette();
    const QRect gutter(row.left() + edge, row.top(), gutterRight() - edge, lineHeight());
    if (line.meter > 0) {
        painter.fillRect(QRect(gutter.topLeft(), QSize(qCeil(line.meter * gutter.width()), row.height())),
                         blend(palette.base, palette.teal, 0.28F));
    }
    painter.setFont(codeFont());
    painter.setPen(blend(palette.base, palette.muted, line.meter > 0 ? 1.0F : 0.75F));
    painter.drawText(gutter, Qt::AlignRight | Qt::AlignVCenter, line.gutter);

    const int firstMark = row.left() + gutterRight() + markWidth / 2;
    for (int level = 0; model_.hasGuides() && level < line.depth; ++level) {
        painter.fillRect(firstMark + level * indent, row.top(), 1, row.height(), toColor(palette.border));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    const QPointF mark(firstMark + line.depth * indent + 0.5, row.top() + lineHeight() / 2.0);
    if (fold != Fold::None) {
        paintFoldMark(painter, mark, fold, toColor(palette.muted));
    } else if (line.tone == Tone::Command) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(toColor(palette.accent));
        painter.drawPolygon(QPolygonF({{-3, -4}, {4, 0}, {-3, 4}}).translated(mark));
    }
}

void LineDelegate::paintText(QPainter& painter, const QRect& row, const Line& line) const {
    const report::Palette& palette = model_.workspace().palette();
    QRectF box(row.left() + textLeft(line), row.top(), row.width() - textLeft(line), lineHeight());
    if (line.tone == Tone::Heading || line.tone == Tone::Command) {
        QFont font = QApplication::font();
        font.setBold(line.tone == Tone::Heading);
        painter.setFont(font);
        painter.setPen(toColor(line.tone == Tone::Heading ? palette.muted : palette.blue));
        box.moveBottom(row.bottom() + 1);
        painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine, toQString(line.text.text()));
        return;
    }
    if (!line.note.empty()) {
        const qreal left = viewport_->width() - edge - prose_.width(line.note);
        if (left > box.left() + painterFor(line).width(line.text) + edge) {
            prose_.paint(painter, QRectF(left, box.top(), viewport_->width(), box.height()), line.note);
        }
    }
    painter.setOpacity(line.tone == Tone::Faded ? 0.5 : 1.0);
    for (const text::StyledText& part : layOut(line)) {
        if (!line.isProse) {
            paintHighlights(painter, box, part);
        }
        painterFor(line).paint(painter, box, part);
        box.translate(0, lineHeight() - tightening);
    }
}

void LineDelegate::paintHighlights(QPainter& painter, const QRectF& box, const text::StyledText& text) const {
    if (highlight_.isEmpty()) {
        return;
    }
    const QString whole = toQString(text.text());
    painter.setPen(toColor(model_.workspace().palette().olive));
    painter.setBrush(Qt::NoBrush);
    for (qsizetype at = whole.indexOf(highlight_, 0, Qt::CaseInsensitive); at >= 0;
         at = whole.indexOf(highlight_, at + highlight_.size(), Qt::CaseInsensitive)) {
        const qreal left = box.left() + code_.metrics().horizontalAdvance(whole.left(at));
        if (left > box.right()) {
            break;
        }
        const qreal width = code_.metrics().horizontalAdvance(highlight_);
        painter.drawRoundedRect(QRectF(qRound(left) - 0.5, box.top() + 1.5, qRound(width) + 1, box.height() - 3), 2, 2);
    }
}

} // namespace phiscope::views
