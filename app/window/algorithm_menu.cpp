#include "app/window/algorithm_menu.h"

#include "app/document/document.h"
#include "app/window/commands.h"
#include "app/window/layouts.h"
#include "app/window/panes.h"
#include "core/course/phase.h"
#include "views/common/styled_painter.h"
#include "views/graph/graph_pane.h"
#include "views/steps/state_model.h"

#include <QInputDialog>

namespace phiscope::app {

AlgorithmMenu::AlgorithmMenu(Document& document, Panes& panes, Layouts& layouts, QWidget* window)
    : QMenu(tr("Al&gorithm"), window), document_(document), panes_(panes), layouts_(layouts) {
    using course::Algorithm;
    menuAction()->setObjectName("algorithms");
    menuAction()->setToolTip(tr("Step through an algorithm of a compiler course on this function"));
    setToolTipsVisible(true);
    addChoice(*this, tr("Only the translation's own walk"), std::nullopt);
    for (const course::AlgorithmInfo& row : course::algorithms()) {
        if (row.algorithm == Algorithm::Minimal || row.algorithm == Algorithm::Liveness ||
            row.algorithm == Algorithm::NaiveCopies) {
            addSeparator();
        }
        if (row.algorithm == Algorithm::Allocate) {
            addAllocation(row);
        } else {
            addChoice(*this, views::toQString(row.title), course::Topic{row.algorithm});
        }
    }
    connect(&document, &Document::topicChanged, this, &AlgorithmMenu::showTopic);
    connect(&document, &Document::aboutToOpen, this, [this] { owesJump_ = false; });
    connect(&document, &Document::translated, this, [this] {
        if (std::exchange(owesJump_, false)) {
            goToStart();
        }
    });
    // Queued, since a step that changes the function has yet to be announced.
    connect(&document.workspace(), &views::Workspace::functionChanged, this, &AlgorithmMenu::followFunction,
            Qt::QueuedConnection);
    showTopic();
}

/// Or the picture would be of one function, and the sentence and the tables of another.
void AlgorithmMenu::followFunction() {
    views::Workspace& workspace = document_.workspace();
    if (!workspace.hasTranslation()) {
        return;
    }
    const trace::History& history = workspace.history();
    const spirv::FunctionId ofStep = history.functionOf(workspace.step());
    const std::optional<course::Sitting> sitting = course::sittingOf(history, workspace.function());
    if (sitting && ofStep && ofStep != workspace.function() &&
        &history.phaseOf(workspace.step()) == course::studyPhaseOf(history)) {
        workspace.seek(sitting->stepAt(1));
    }
}

void AlgorithmMenu::addChoice(QMenu& menu, const QString& text, const std::optional<course::Topic>& topic) {
    const QString name = "algorithm_" + (topic ? QString::fromStdString(course::nameOf(*topic)) : "none");
    QAction* action = addCommand(menu, name, text, {}, [this, topic] { choose(topic); });
    action->setCheckable(true);
    if (topic) {
        action->setToolTip(views::toQString(course::info(topic->algorithm).help));
    }
    choices_.emplace_back(action, topic);
}

void AlgorithmMenu::addAllocation(const course::AlgorithmInfo& row) {
    QMenu& menu = *addMenu(views::toQString(row.title));
    for (const std::uint32_t registers : {2U, 3U, 4U, 6U, 8U, 16U}) {
        addChoice(menu, tr("%1 registers").arg(registers), course::Topic{row.algorithm, registers});
    }
    addCommand(menu, "chooseRegisters", tr("Another number…"), {}, [this, algorithm = row.algorithm] {
        bool isChosen = false;
        const auto now = static_cast<int>(document_.topic().value_or(course::Topic()).registers);
        const int registers = QInputDialog::getInt(parentWidget(), tr("Register allocation"), tr("Registers:"), now, 1,
                                                   course::mostRegisters, 1, &isChosen);
        if (isChosen) {
            choose(course::Topic{algorithm, static_cast<std::uint32_t>(registers)});
        }
    });
}

void AlgorithmMenu::choose(const std::optional<course::Topic>& topic) {
    const bool isNew = topic != document_.topic();
    owesJump_ = topic && (isNew || document_.isBusy());
    document_.setTopic(topic);
    showTopic();
    if (topic && !owesJump_) {
        goToStart();
    }
}

void AlgorithmMenu::showTopic() {
    const std::optional<course::Topic>& topic = document_.topic();
    for (const auto& [action, own] : choices_) {
        action->setChecked(own == topic);
    }
    menuAction()->setIconText(topic ? QString::fromStdString(course::nameOf(*topic)) : tr("Algorithm"));
}

void AlgorithmMenu::goToStart() {
    views::Workspace& workspace = document_.workspace();
    const trace::Phase* phase = workspace.hasTranslation() ? course::studyPhaseOf(workspace.history()) : nullptr;
    if (phase == nullptr) {
        return;
    }
    if (layouts_.current() != Layout::Learn) {
        layouts_.switchTo(Layout::Translate);
    }
    const std::optional<course::Sitting> sitting = course::sittingOf(workspace.history(), workspace.function());
    panes_.view<views::GraphPane>().setMode(graph::Mode::Textbook);
    panes_.of<views::StateModel>().bringForward();
    // The editor would keep the keys that step.
    panes_.of<views::GraphPane>().focus();
    workspace.jumpTo(sitting ? std::min(sitting->stepAt(1), sitting->last) : phase->first);
}

} // namespace phiscope::app
