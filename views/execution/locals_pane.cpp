#include "views/execution/locals_pane.h"

#include "views/common/theme.h"
#include "views/common/workspace.h"
#include "views/execution/locals_model.h"
#include "views/lines/line_view.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace phiscope::views {
namespace {

struct LineCommand {
    const char* name;
    const char* text;
    const char* keys;
    /// Null for one with no button.
    const char* icon;
    /// None runs to a breakpoint.
    std::optional<Execution::Stride> stride;
    eval::SourceRun::Way way;
};

constexpr auto ahead = eval::SourceRun::Way::Forward;
constexpr auto behind = eval::SourceRun::Way::Backward;

constexpr LineCommand lineCommands[] = {
    {"lineContinueBack",
     QT_TRANSLATE_NOOP("LocalsPane", "Run back to a breakpoint"),
     "Ctrl+Shift+F6",
     "breakpoint-back",
     {},
     behind},
    {"lineBack", QT_TRANSLATE_NOOP("LocalsPane", "Previous line"), "Ctrl+Shift+F8", "over-back",
     Execution::Stride::Over, behind},
    {"lineOver", QT_TRANSLATE_NOOP("LocalsPane", "Next line"), "Ctrl+F8", "over", Execution::Stride::Over, ahead},
    {"lineInto", QT_TRANSLATE_NOOP("LocalsPane", "Into the call"), "Ctrl+F7", "into", Execution::Stride::Into, ahead},
    {"lineBackInto", QT_TRANSLATE_NOOP("LocalsPane", "Back into the call"), "Ctrl+Shift+F7", nullptr,
     Execution::Stride::Into, behind},
    {"lineOut", QT_TRANSLATE_NOOP("LocalsPane", "Out of the call"), "Ctrl+F9", "out", Execution::Stride::Out, ahead},
    {"lineContinue", QT_TRANSLATE_NOOP("LocalsPane", "Run to a breakpoint"), "Ctrl+F6", "breakpoint", {}, ahead},
};

} // namespace

LocalsPane::LocalsPane(Execution& execution, QWidget* parent)
    : QWidget(parent), stepper_(new LineStepper(execution, this)), position_(new QLabel), problem_(new QLabel),
      breakpoint_(new QLineEdit) {
    auto* controls = new QHBoxLayout;
    controls->setContentsMargins(4, 3, 8, 3);
    controls->setSpacing(2);
    for (const LineCommand& command : lineCommands) {
        QAction* action =
            addAction(QCoreApplication::translate("LocalsPane", command.text), QKeySequence(command.keys));
        action->setObjectName(command.name);
        action->setToolTip(
            QString("%1 (%2)").arg(action->text(), action->shortcut().toString(QKeySequence::NativeText)));
        connect(action, &QAction::triggered, this, [this, command] {
            command.stride ? stepper_->step(*command.stride, command.way) : stepper_->runToBreakpoint(command.way);
        });
        if (command.icon != nullptr) {
            auto* button = new QToolButton;
            button->setDefaultAction(action);
            button->setAutoRaise(true);
            controls->addWidget(button);
        }
    }
    position_->setObjectName("linePosition");
    position_->setProperty("muted", true);
    position_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    position_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    controls->addWidget(position_, 1);

    auto* model = new LocalsModel(*stepper_);
    auto* lines = new LineView(model);
    lines->setAccessibleName(tr("Locals"));
    setFocusProxy(lines);
    problem_->setObjectName("lineProblem");
    problem_->setTextFormat(Qt::PlainText);
    problem_->setWordWrap(true);
    breakpoint_->setAccessibleName(tr("Breakpoint on a line"));
    breakpoint_->setPlaceholderText(tr("Stop at a line, such as: 12 if i == 3"));
    auto* footer = new QVBoxLayout;
    footer->setContentsMargins(6, 3, 6, 4);
    footer->setSpacing(3);
    footer->addWidget(problem_);
    footer->addWidget(breakpoint_);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(controls);
    column->addWidget(lines, 1);
    column->addLayout(footer);

    connect(breakpoint_, &QLineEdit::returnPressed, this, [this] {
        if (stepper_->addBreakpoint(breakpoint_->text())) {
            breakpoint_->clear();
        }
    });
    connect(model, &LocalsModel::breakpointChosen, breakpoint_, &QLineEdit::setText);
    connect(&execution, &Execution::replaced, this, &LocalsPane::showState);
    connect(&execution, &Execution::moved, this, &LocalsPane::showState);
    connect(stepper_, &LineStepper::changed, this, &LocalsPane::showState);
    const auto takePalette = [this, &execution] {
        const report::Palette& palette = execution.workspace().palette();
        problem_->setStyleSheet("color: " + toColor(palette.error).name());
        for (const LineCommand& command : lineCommands) {
            if (command.icon != nullptr) {
                findChild<QAction*>(command.name)->setIcon(themedIcon(command.icon, palette));
            }
        }
    };
    connect(&execution.workspace(), &Workspace::paletteChanged, this, takePalette);
    takePalette();
    showState();
}

void LocalsPane::showState() {
    const Execution& execution = stepper_->execution();
    const bool has = execution.executed() != nullptr;
    const bool canGoOn = has && stepper_->stopNumber() + 1 < execution.source().stops().size();
    for (const LineCommand& command : lineCommands) {
        const bool startsAgain = has && !command.stride && !stepper_->breakpoints().empty();
        findChild<QAction*>(command.name)
            ->setEnabled(command.way == ahead ? canGoOn || startsAgain : has && stepper_->stopNumber() > 0);
    }
    breakpoint_->setEnabled(has);
    problem_->setText(stepper_->problem());
    problem_->setVisible(!stepper_->problem().isEmpty());
    position_->clear();
    if (has) {
        const std::uint32_t line = stepper_->stop().line;
        position_->setText(line > 0 ? tr("At line %1").arg(line) : tr("At the end"));
    }
}

} // namespace phiscope::views
