#include "app/window/source_marks.h"

#include "views/common/theme.h"
#include "views/common/workspace.h"
#include "views/source/source_editor.h"
#include "views/source/source_pane.h"

#include <QPainter>
#include <QTextBlock>

namespace phiscope::app {
namespace {

int shareWidth() {
    return QFontMetrics(views::codeFont()).horizontalAdvance("99%") + 8;
}

} // namespace

SourceMarks::SourceMarks(views::LineStepper& stepper, const views::SourcePane& pane, views::SourceEditor& editor)
    : QWidget(&editor), stepper_(stepper), pane_(pane), editor_(editor) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setGeometry(editor.rect());
    editor.installEventFilter(this);
    connect(&editor, &views::SourceEditor::updateRequest, this, [this](const QRect& /*area*/, int scrolled) {
        if (scrolled != 0) {
            update();
        }
    });
    connect(&editor, &views::SourceEditor::textChanged, this, &SourceMarks::forgetLines);
    connect(&editor, &views::SourceEditor::gutterClicked, this, &SourceMarks::toggleBreakpoint);
    connect(&stepper, &views::LineStepper::changed, this, &SourceMarks::forgetLines);
    connect(&stepper.execution(), &views::Execution::replaced, this, &SourceMarks::takeRun);
    connect(&stepper.execution().workspace(), &views::Workspace::paletteChanged, this, &SourceMarks::takeRun);
    connect(&stepper.execution(), &views::Execution::moved, this, qOverload<>(&QWidget::update));
}

bool SourceMarks::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        setGeometry(editor_.rect());
    } else if (event->type() == QEvent::Show) {
        takeRun();
    }
    return false;
}

void SourceMarks::forgetLines() {
    knowsLines_ = false;
    update();
}

void SourceMarks::takeRun() {
    forgetLines();
    editor_.keepRightMargin(editor_.isVisible() && !shares().empty() ? shareWidth() + 4 : 0);
}

void SourceMarks::findLines() {
    if (std::exchange(knowsLines_, true)) {
        return;
    }
    shares_.clear();
    breakpoints_.clear();
    const views::Executed* executed = stepper_.execution().executed();
    if (executed == nullptr) {
        return;
    }
    const std::vector<eval::Share>& counted = executed->written->activity.instructions;
    for (std::size_t index = 0; index < counted.size(); ++index) {
        const spirv::InstructionId origin = (*executed->writtenIr)[ir::ValueId(index)].origin;
        if (origin && counted[index].spent > 0) {
            shares_[pane_.shownLineOf(origin)] += counted[index];
        }
    }
    std::erase_if(shares_,
                  [](const auto& line) { return line.first == 0 || line.second.working == line.second.spent; });
    for (const spirv::InstructionId place : stepper_.breakpointPlaces()) {
        breakpoints_.insert(pane_.shownLineOf(place));
    }
}

const std::map<int, eval::Share>& SourceMarks::shares() {
    findLines();
    return shares_;
}

/// The click has selected the instructions of its line.
void SourceMarks::toggleBreakpoint() {
    const auto* instruction = std::get_if<spirv::InstructionId>(&stepper_.execution().workspace().selection());
    if (instruction != nullptr && stepper_.execution().executed() != nullptr) {
        stepper_.toggleBreakpoint(*instruction);
    }
}

void SourceMarks::paintEvent(QPaintEvent* /*event*/) {
    if (stepper_.execution().executed() == nullptr) {
        return;
    }
    findLines();
    const report::Palette& palette = stepper_.execution().workspace().palette();
    const spirv::InstructionId next = stepper_.stop().instruction;
    const int current = next ? pane_.shownLineOf(next) : 0;
    const QRect viewport = editor_.viewport()->geometry();
    QPainter painter(this);
    painter.setClipRect(0, 0, width(), viewport.bottom() + 1);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(views::codeFont());

    for (QTextBlock block = editor_.cursorForPosition({0, 0}).block(); block.isValid(); block = block.next()) {
        const int line = block.blockNumber() + 1;
        const QRect row = editor_.cursorRect(QTextCursor(block)).translated(0, viewport.top());
        if (row.top() > viewport.bottom()) {
            break;
        }
        const qreal middle = row.top() + row.height() / 2.0;
        painter.setPen(Qt::NoPen);
        if (breakpoints_.contains(line)) {
            painter.setBrush(views::toColor(palette.error));
            painter.drawEllipse(QPointF(5, middle), 3.5, 3.5);
        }
        if (line == current) {
            const qreal left = viewport.left() - 4;
            painter.setBrush(views::toColor(palette.step));
            painter.drawPolygon(QPolygonF({{left, middle - 5}, {left + 7, middle}, {left, middle + 5}}));
        }
        if (const auto share = shares_.find(line); share != shares_.end() && editor_.costs().empty()) {
            const double fraction = share->second.fraction();
            const QRectF cell(viewport.right() + 3, row.top() + 1, shareWidth(), row.height() - 2);
            painter.setBrush(
                views::blend(palette.base, palette.orange, static_cast<float>(0.08 + 0.3 * (1 - fraction))));
            painter.drawRoundedRect(cell, 3, 3);
            painter.setPen(views::toColor(palette.text));
            painter.drawText(cell, Qt::AlignCenter, QString("%1%").arg(std::min(qRound(100 * fraction), 99)));
        }
    }
}

} // namespace phiscope::app
