#include "app/window/slide_painter.h"

#include "core/explain/sentence.h"
#include "views/common/workspace.h"
#include "views/graph/artist.h"
#include "views/graph/still_graph.h"
#include "views/source/source_editor.h"
#include "views/source/source_pane.h"

#include <QApplication>
#include <QPainter>

#include <algorithm>

namespace phiscope::app {
namespace {

constexpr qreal sentenceHeight = 84;
constexpr qreal sourceWidth = 430;
constexpr qreal variableWidth = 330;

qreal scaleToFit(QSizeF own, QSizeF room) {
    return std::min({room.width() / own.width(), room.height() / own.height(), 2.0});
}

/// The middle of what is seen of a range, which moves only when what is wanted nears its edge.
qreal middleToShow(qreal middle, qreal wanted, qreal seen, qreal whole) {
    if (whole <= seen) {
        return whole / 2;
    }
    return std::clamp(std::abs(wanted - middle) > seen / 3 ? wanted : middle, seen / 2, whole - seen / 2);
}

/// Zero if the step is about no line.
int lineOfStep(const views::SourceEditor& editor) {
    for (const auto& [line, mark] : editor.marks()) {
        if (mark == views::SourceEditor::Mark::Step) {
            return line;
        }
    }
    return 0;
}

void paintGraph(QPainter& painter, const views::StillGraph& graph, const QRectF& room, qreal scale, QPointF centre) {
    QRectF seen({}, room.size() / scale);
    seen.moveCenter(centre);
    painter.save();
    painter.setClipRect(room.adjusted(1, 0, 0, 0));
    painter.translate(room.center() - centre * scale);
    painter.scale(scale, scale);
    graph.paint(painter, seen);
    painter.restore();
}

} // namespace

void SlidePainter::begin(QPainter& painter) {
    room_ = QRectF(0, 0, size.width(), size.height() - sentenceHeight);
    painter.fillRect(QRect({}, size), views::toColor(workspace_.palette().base));
    const trace::StepId step = workspace_.step();
    const text::StyledText sentence =
        report::sentence(workspace_.translation(), workspace_.listing(), workspace_.history()[step]);
    QFont font = QApplication::font();
    font.setPixelSize(20);
    painter.setFont(font);
    painter.setPen(views::toColor(workspace_.palette().text));
    painter.drawText(QRectF(40, room_.bottom(), room_.width() - 80, sentenceHeight), Qt::AlignCenter | Qt::TextWordWrap,
                     tr("Step %1. %2").arg(QString::number(step.index + 1), views::toQString(sentence.text())));
}

void SlidePainter::addSource(QPainter& painter, views::SourcePane& source) {
    constexpr int lineHeight = 21;
    constexpr int padding = 16;
    const int count = source.lineCount();
    if (count == 0) {
        return;
    }
    const report::Palette& palette = workspace_.palette();
    const int seen = (static_cast<int>(room_.height()) - 2 * padding) / lineHeight;
    const int lit = lineOfStep(source.shownEditor());
    if (lit > 0 && (lit < firstLine_ || lit >= firstLine_ + seen)) {
        firstLine_ = lit - seen / 3;
    }
    firstLine_ = std::clamp(firstLine_, 1, std::max(count - seen + 1, 1));

    QFont font = views::codeFont();
    font.setPixelSize(14);
    const views::StyledPainter code(workspace_, font);
    const int digits = static_cast<int>(QString::number(count).size());
    QRectF row(room_.left(), room_.top() + padding, sourceWidth, lineHeight);
    for (int line = firstLine_; line <= std::min(count, firstLine_ + seen - 1); ++line, row.translate(0, lineHeight)) {
        if (line == lit) {
            painter.fillRect(row, views::toColor(palette.stepFill));
        }
        text::StyledText text = views::styled(QString("%1  ").arg(line, digits).toStdString(), text::Style::Comment);
        text.add(source.lineText(line - 1).replace(u'\t', "    ").toStdString());
        code.paint(painter, row.adjusted(padding, 0, -padding / 2.0, 0), text);
    }
    room_.setLeft(row.right());
    painter.setPen(views::toColor(palette.border));
    painter.drawLine(QLineF(room_.left(), padding, room_.left(), room_.bottom() - padding));
}

void SlidePainter::addFollowedVariable(QPainter& painter, const views::StillGraph& graph) {
    QRectF column = room_;
    column.setLeft(room_.right() - variableWidth);
    room_.setRight(column.left());
    paintGraph(painter, graph, column, std::min(scaleToFit(graph.size(), column.size()), 1.4),
               QRectF({}, graph.size()).center());
}

void SlidePainter::addGraph(QPainter& painter, const views::Artist& artist) {
    const views::StillGraph graph(workspace_, artist.picture());
    const QSizeF own = graph.size();
    qreal scale = scaleToFit(own, room_.size());
    // One that is too large to read whole is shown around the step.
    if (scale < 1) {
        scale = std::clamp(room_.width() / own.width(), 1.0, 1.5);
    }
    const graph::Place place = artist.lighting().current();
    const QPointF step =
        place.box ? views::toRect(artist.picture().layout.rowRect(place)).center() + graph.origin() : centre_;
    centre_ = {middleToShow(centre_.x(), step.x(), room_.width() / scale, own.width()),
               middleToShow(centre_.y(), step.y(), room_.height() / scale, own.height())};
    paintGraph(painter, graph, room_, scale, centre_);
}

void SlidePainter::addWidget(QPainter& painter, QWidget& widget) const {
    const qreal scale = scaleToFit(widget.size(), room_.size());
    painter.save();
    painter.translate(room_.center() - QRectF(widget.rect()).center() * scale);
    painter.scale(scale, scale);
    widget.render(&painter, {}, {},
                  widget.isWindow() ? QWidget::DrawChildren | QWidget::DrawWindowBackground : QWidget::DrawChildren);
    painter.restore();
}

} // namespace phiscope::app
