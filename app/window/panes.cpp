#include "app/window/panes.h"

#include "app/window/pane.h"
#include "app/window/worker_gpu_queue.h"
#include "app/worker_link/worker_graph.h"
#include "views/changes/changes_view.h"
#include "views/common/workspace.h"
#include "views/compare/compare_pane.h"
#include "views/execution/execution_pane.h"
#include "views/graph/graph_pane.h"
#include "views/inspector/inspector_model.h"
#include "views/lines/line_view.h"
#include "views/listing/listing_model.h"
#include "views/machine/machine_pane.h"
#include "views/messages/messages_model.h"
#include "views/phi/phi_model.h"
#include "views/preview/preview_pane.h"
#include "views/source/source_pane.h"
#include "views/ssa/ssa_model.h"
#include "views/steps/breakpoints_view.h"
#include "views/steps/steps_view.h"
#include "views/tree/tree_model.h"
#include "views/uses/uses_model.h"
#include "views/why/why_view.h"

#include <QMainWindow>

#include "app/window/lesson_pane.h"
#include "views/graph/canvas.h"
#include "views/notes/notes_pane.h"
#include "views/predict/predict_pane.h"
#include <QToolButton>
#include <algorithm>

namespace phiscope::app {

using namespace views;

Panes::Panes(Workspace& workspace, QMainWindow* window)
    : QObject(window), window_(window), listing_(new ListingModel(workspace)), source_(new SourcePane(workspace)),
      phis_(new PhiModel(workspace)), uses_(new UsesModel(workspace)), messages_(new MessagesModel(workspace)),
      preview_(new PreviewPane(workspace, std::make_unique<WorkerGpuQueue>())) {
    using enum Stack;
    using enum Opens;
    auto* graphWorker = new worker::Client(this);
    add("listing", tr("SPIR-V"), new LineView(listing_), TopLeft);
    add("source", tr("Source"), source_, TopLeft);
    add("tree", tr("Control flow"), new LineView(new TreeModel(workspace)), BottomLeft);
    add("steps", tr("Steps"), new StepsView(workspace), BottomLeft);
    add("graph", tr("Graph"), new GraphPane(workspace, worker::pictureService(*graphWorker)), Middle);
    add("ssa", tr("SSA text"), new LineView(new SsaModel(workspace)), Middle);
    add("changes", tr("Changes"), new ChangesView(workspace), Middle);
    auto* compare = new ComparePane(workspace, std::make_unique<WorkerGpuQueue>(), loadModule);
    add("compare", tr("Compare"), compare, Middle, OnDemand);
    add("preview", tr("Preview"), preview_, TopRight);
    add("machine", tr("Machine"), new MachinePane(workspace, std::make_unique<WorkerGpuQueue>()), TopRight);
    add("phis", tr("Phi walk"), new LineView(phis_), BottomRight);
    add("inspector", tr("Inspector"), new LineView(new InspectorModel(workspace)), BottomRight);
    add("why", tr("Why"), new WhyView(workspace), BottomRight, OnDemand);
    add("messages", tr("Messages"), new LineView(messages_), BottomRight, OnDemand);
    add("uses", tr("Uses"), new LineView(uses_), BottomRight, OnDemand);
    add("breakpoints", tr("Breakpoints"), new BreakpointsView(workspace), BottomRight, OnDemand);
    add("inputs", tr("Inputs"), preview_->inputsPanel(), BottomRight, OnDemand);
    auto* execution = new ExecutionPane(workspace);
    add("execution", tr("Execution"), execution, Middle, OnDemand);
    auto* notes = new NotesPane(workspace);
    add("notes", tr("Notes"), notes, BottomLeft, OnDemand);
    for (const char* name : {"note", "bookmark"}) {
        graph().canvas().addAction(notes->findChild<QAction*>(name));
    }
    add("lesson", tr("Lesson"), new LessonPane, TopRight, OnDemand);
    add("predict", tr("Predict"), new PredictPane(workspace), BottomRight, OnDemand);
    connect(notes, &NotesPane::attentionWanted, &(*this)["notes"], &Pane::bringForward);
    connect(&graph(), &GraphPane::attentionWanted, &(*this)["graph"], &Pane::bringForward);
    connect(preview_, &PreviewPane::ran, execution, &ExecutionPane::setRun);
    connect(preview_, &PreviewPane::picked, &(*this)["execution"], &Pane::bringForward);
    connect(execution, &ExecutionPane::attentionWanted, &(*this)["execution"], &Pane::bringForward);
    connect(execution, &ExecutionPane::pickWanted, preview_, &PreviewPane::setPick);
    connect(execution, &ExecutionPane::pickWanted, &(*this)["preview"], &Pane::bringForward);

    for (const char* name : {"source", "preview", "machine"}) {
        addWidenButton((*this)[name]);
    }

    preview_->setShaderLoader(loadModule);
    connect(preview_, &PreviewPane::inputsRequested, &(*this)["inputs"], &Pane::bringForward);
    connect(preview_, &PreviewPane::ran, compare, &ComparePane::useInputsOf);
    connect(compare, &ComparePane::wanted, &(*this)["compare"], &Pane::bringForward);
    connect(source_, &SourcePane::attentionWanted, &(*this)["source"], &Pane::bringForward);
    connect(&workspace, &Workspace::staleChanged, this, [this, &workspace] {
        for (Pane* pane : all_) {
            pane->setStale(workspace.isStale() && pane->content() != source_);
        }
    });
    window->setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
    arrange();
}

void Panes::add(const QString& name, const QString& title, QWidget* content, Stack stack, Opens opens) {
    auto* pane = new Pane(name, title, content, opens == Opens::OnDemand, window_);
    all_.push_back(pane);
    if (opens == Opens::OnDemand) {
        demanded_.push_back(pane);
    }
    stacks_[static_cast<std::size_t>(stack)].push_back(pane);
    connect(pane, &Pane::broughtForward, this, [this, pane] { makeRoomFor(pane); });
    // A dock tells of its move before the layout has settled.
    connect(pane, &Pane::visibilityChanged, this, &Panes::updateTabs, Qt::QueuedConnection);
    connect(pane, &Pane::dockLocationChanged, this, &Panes::updateTabs, Qt::QueuedConnection);
    connect(pane, &Pane::topLevelChanged, this, &Panes::updateTabs, Qt::QueuedConnection);
}

/// More tabs would widen a narrow stack, so the one that was used longest ago closes.
void Panes::makeRoomFor(Pane* pane) {
    if (!pane->opensOnDemand()) {
        return;
    }
    std::erase(demanded_, pane);
    const QList<QDockWidget*> stack = window_->tabifiedDockWidgets(pane);
    bool hasKeptOne = false;
    for (Pane* other : demanded_) {
        if (!other->isHidden() && stack.contains(other) && std::exchange(hasKeptOne, true)) {
            other->close();
        }
    }
    demanded_.insert(demanded_.begin(), pane);
}

Pane* Panes::front(Stack stack) const {
    return stacks_[static_cast<std::size_t>(stack)].front();
}

void Panes::arrange() {
    using enum Stack;
    for (Pane* pane : all_) {
        pane->setFloating(false);
        window_->removeDockWidget(pane);
    }
    window_->addDockWidget(Qt::LeftDockWidgetArea, front(TopLeft));
    window_->splitDockWidget(front(TopLeft), front(Middle), Qt::Horizontal);
    window_->splitDockWidget(front(Middle), front(TopRight), Qt::Horizontal);
    window_->splitDockWidget(front(TopLeft), front(BottomLeft), Qt::Vertical);
    window_->splitDockWidget(front(TopRight), front(BottomRight), Qt::Vertical);
    for (const std::vector<Pane*>& stack : stacks_) {
        for (Pane* pane : stack) {
            if (pane != stack.front()) {
                window_->tabifyDockWidget(stack.front(), pane);
            }
            pane->setVisible(!pane->opensOnDemand());
        }
        stack.front()->raise();
    }
    apportion();
}

void Panes::toggleWide(Pane& pane) {
    const auto& own =
        *std::ranges::find_if(stacks_, [&](const auto& stack) { return std::ranges::count(stack, &pane) > 0; });
    const bool isWide = window_->tabifiedDockWidgets(front(Stack::Middle)).contains(&pane);
    Pane* const host = !isWide ? front(Stack::Middle) : own[own.front() == &pane ? 1 : 0];
    if (host != &pane) {
        window_->tabifyDockWidget(host, &pane);
        pane.focus();
    }
}

void Panes::addWidenButton(Pane& pane) {
    auto* button = new QToolButton;
    button->setText("↔");
    button->setAccessibleName(tr("Move to the middle, or back"));
    button->setToolTip(tr("Move to the middle, or back (Ctrl+Shift+W)"));
    button->setFocusPolicy(Qt::NoFocus);
    connect(button, &QToolButton::clicked, this, [this, &pane] { toggleWide(pane); });
    pane.addTool(button);
}

void Panes::apportion() {
    using enum Stack;
    const int quarter = window_->width() / 4;
    const int tenth = window_->height() / 10;
    window_->resizeDocks({front(TopLeft), front(Middle), front(TopRight)}, {quarter - 5, 2 * quarter, quarter - 5},
                         Qt::Horizontal);
    window_->resizeDocks({front(TopLeft), front(BottomLeft)}, {9 * tenth / 2, 7 * tenth / 2}, Qt::Vertical);
    window_->resizeDocks({front(TopRight), front(BottomRight)}, {7 * tenth / 2, 9 * tenth / 2}, Qt::Vertical);
}

int Panes::layoutVersion() const {
    QString names;
    for (const Pane* pane : all_) {
        names += pane->objectName();
    }
    return qChecksum(names.toUtf8());
}

void Panes::updateTabs() {
    for (Pane* pane : all_) {
        pane->showTabs(all_);
    }
}

GraphPane& Panes::graph() const {
    return *qobject_cast<GraphPane*>((*this)["graph"].content());
}

PredictPane& Panes::predict() const {
    return *qobject_cast<PredictPane*>((*this)["predict"].content());
}

LessonPane& Panes::lesson() const {
    return *qobject_cast<LessonPane*>((*this)["lesson"].content());
}

Pane& Panes::operator[](const QString& name) const {
    return **std::ranges::find(all_, name, &Pane::objectName);
}

Pane& Panes::around(const QWidget* content) const {
    return **std::ranges::find_if(all_, [&](const Pane* pane) { return pane->isAncestorOf(content); });
}

} // namespace phiscope::app
