#include "app/window/slide_painter.h"

#include "core/explain/sentence.h"
#include "core/explain/state_text.h"
#include "views/common/workspace.h"
#include "views/graph/artist.h"
#include "views/graph/still_graph.h"
#include "views/source/source_editor.h"
#include "views/source/source_pane.h"

#include <QApplication>
#include <QPainter>

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::app {
namespace {

constexpr qreal sentenceHeight = 84;
constexpr qreal sourceWidth = 430;
constexpr int lineHeight = 21;
constexpr int padding = 16;
/// A graph that would have to shrink further is shown in part.
constexpr qreal smallestWhole = 0.8;

struct StateLine {
    text::StyledText text;
    trace::RowChange change = trace::RowChange::Kept;
};

QFont slideCodeFont() {
    QFont font = views::codeFont();
    font.setPixelSize(14);
    return font;
}

/// Each table gets an equal share of the lines, around the last row that the step changed.
std::vector<StateLine> stateLines(const views::Workspace& workspace, std::size_t mostLines) {
    constexpr std::size_t linesAboveRows = 2;
    std::vector<StateLine> lines;
    const std::vector<const trace::StateTable*> tables = report::tablesAt(workspace.history(), workspace.step());
    for (std::size_t number = 0; number < tables.size(); ++number) {
        const trace::StateTable& table = *tables[number];
        const std::vector<trace::StateRow> rows = trace::rowsAt(table, workspace.step());
        const std::size_t share = (mostLines - std::min(lines.size(), mostLines)) / (tables.size() - number);
        if (rows.empty() || share <= linesAboveRows) {
            continue;
        }
        const std::size_t count = std::min(rows.size(), share - linesAboveRows);
        std::size_t end = count;
        for (std::size_t at = count; at < rows.size(); ++at) {
            end = rows[at].change == trace::RowChange::Kept ? end : at + 1;
        }
        const report::StateLayout layout(workspace.translation(), workspace.listing(), table, rows);
        const std::string part = count < rows.size() ? fmt::format(" ({} of {})", count, rows.size()) : "";
        lines.push_back({views::styled(table.title, text::Style::Keyword).add(part, text::Style::Comment)});
        lines.push_back({layout.heading()});
        for (const trace::StateRow& row : std::span(rows).subspan(end - count, count)) {
            lines.push_back({layout.line(row), row.change});
        }
    }
    return lines;
}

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

void SlidePainter::addSourceAndState(QPainter& painter, views::SourcePane& source) {
    constexpr int mostSourceLinesWithState = 12;
    const report::Palette& palette = workspace_.palette();
    QRectF column(room_.left(), room_.top() + padding, sourceWidth, room_.height() - 2 * padding);
    const int keptForSource = std::min(source.lineCount(), int{mostSourceLinesWithState});
    const int allLines = static_cast<int>(column.height()) / lineHeight;
    const std::vector<StateLine> state = stateLines(workspace_, allLines - keptForSource - 1);
    if (source.lineCount() == 0 && workspace_.history().states.empty()) {
        return;
    }
    const int sourceLines = state.empty() ? allLines : keptForSource;
    paintSource(painter, source, {column.topLeft(), QSizeF(column.width(), sourceLines * lineHeight)});

    const views::StyledPainter code(workspace_, slideCodeFont());
    QRectF row(column.left(), column.top() + (sourceLines + 1) * lineHeight, column.width(), lineHeight);
    for (const StateLine& line : state) {
        if (line.change != trace::RowChange::Kept) {
            painter.fillRect(row, views::toColor(palette.stepFill));
        }
        code.paint(painter, row.adjusted(padding, 0, -padding / 2.0, 0), line.text);
        row.translate(0, lineHeight);
    }
    room_.setLeft(column.right());
    painter.setPen(views::toColor(palette.border));
    painter.drawLine(QLineF(column.topRight(), column.bottomRight()));
}

void SlidePainter::paintSource(QPainter& painter, views::SourcePane& source, const QRectF& area) {
    const int count = source.lineCount();
    const int seen = static_cast<int>(area.height()) / lineHeight;
    const int lit = lineOfStep(source.shownEditor());
    if (lit > 0 && (lit < firstLine_ || lit >= firstLine_ + seen)) {
        firstLine_ = lit - seen / 3;
    }
    firstLine_ = std::clamp(firstLine_, 1, std::max(count - seen + 1, 1));

    const views::StyledPainter code(workspace_, slideCodeFont());
    const int digits = static_cast<int>(QString::number(count).size());
    QRectF row(area.topLeft(), QSizeF(area.width(), lineHeight));
    for (int line = firstLine_; line <= std::min(count, firstLine_ + seen - 1); ++line, row.translate(0, lineHeight)) {
        if (line == lit) {
            painter.fillRect(row, views::toColor(workspace_.palette().stepFill));
        }
        text::StyledText text = views::styled(QString("%1  ").arg(line, digits).toStdString(), text::Style::Comment);
        text.add(source.lineText(line - 1).replace(u'\t', "    ").toStdString());
        code.paint(painter, row.adjusted(padding, 0, -padding / 2.0, 0), text);
    }
}

void SlidePainter::addGraph(QPainter& painter, const views::Artist& artist) {
    const views::StillGraph graph(workspace_, artist.picture());
    const QSizeF own = graph.size();
    qreal scale = scaleToFit(own, room_.size());
    // One that is too large to read whole is shown around the step.
    if (scale < smallestWhole) {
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
