#include "app/window/panes.h"

#include "app/window/pane.h"
#include "app/window/worker_gpu_queue.h"
#include "views/changes/changes_view.h"
#include "views/inspector/inspector_model.h"
#include "views/lines/line_view.h"
#include "views/listing/listing_model.h"
#include "views/machine/machine_pane.h"
#include "views/phi/phi_model.h"
#include "views/preview/preview_pane.h"
#include "views/source/source_model.h"
#include "views/ssa/ssa_model.h"
#include "views/tree/tree_model.h"

#include <QMainWindow>

#include <algorithm>

namespace phiscope::app {

using namespace views;

Panes::Panes(Workspace& workspace, QMainWindow* window)
    : QObject(window), window_(window), listing_(new ListingModel(workspace)), source_(new SourceModel(workspace)),
      phis_(new PhiModel(workspace)), preview_(new PreviewPane(workspace, std::make_unique<WorkerGpuQueue>())) {
    add("listing", tr("SPIR-V"), new LineView(listing_));
    add("source", tr("Source"), new LineView(source_));
    add("tree", tr("Control flow"), new LineView(new TreeModel(workspace)));
    add("ssa", tr("SSA text"), new LineView(new SsaModel(workspace)));
    add("changes", tr("Changes"), new ChangesView(workspace));
    add("preview", tr("Preview"), preview_);
    add("machine", tr("Machine"), new MachinePane(workspace, std::make_unique<WorkerGpuQueue>()));
    add("phis", tr("Phi walk"), new LineView(phis_));
    add("inspector", tr("Inspector"), new LineView(new InspectorModel(workspace)));
    add("inputs", tr("Inputs"), preview_->inputsPanel());

    preview_->setShaderLoader(loadVertexShader);
    connect(preview_, &PreviewPane::inputsRequested, &(*this)["inputs"], &Pane::bringForward);
    window->setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
    arrange();
}

void Panes::add(const QString& name, const QString& title, QWidget* content) {
    auto* pane = new Pane(name, title, content, window_);
    all_.push_back(pane);
    // A dock tells of its move before the layout has settled.
    connect(pane, &Pane::visibilityChanged, this, &Panes::updateTabs, Qt::QueuedConnection);
    connect(pane, &Pane::dockLocationChanged, this, &Panes::updateTabs, Qt::QueuedConnection);
    connect(pane, &Pane::topLevelChanged, this, &Panes::updateTabs, Qt::QueuedConnection);
}

void Panes::arrange() {
    const Panes& pane = *this;
    for (Pane* each : all_) {
        each->setFloating(false);
        window_->removeDockWidget(each);
    }
    window_->addDockWidget(Qt::LeftDockWidgetArea, &pane["listing"]);
    window_->splitDockWidget(&pane["listing"], &pane["ssa"], Qt::Horizontal);
    window_->splitDockWidget(&pane["ssa"], &pane["preview"], Qt::Horizontal);
    window_->splitDockWidget(&pane["listing"], &pane["tree"], Qt::Vertical);
    window_->splitDockWidget(&pane["preview"], &pane["phis"], Qt::Vertical);
    const std::pair<const char*, const char*> stacked[] = {
        {"listing", "source"}, {"ssa", "changes"}, {"preview", "machine"}, {"phis", "inspector"}, {"phis", "inputs"},
    };
    for (const auto& [front, behind] : stacked) {
        window_->tabifyDockWidget(&pane[front], &pane[behind]);
    }
    for (Pane* each : all_) {
        each->show();
    }
    for (const auto& [front, behind] : stacked) {
        pane[front].raise();
    }
    apportion();
}

void Panes::apportion() {
    const Panes& pane = *this;
    const int quarter = window_->width() / 4;
    const int tenth = window_->height() / 10;
    window_->resizeDocks({&pane["listing"], &pane["ssa"], &pane["preview"]}, {quarter - 5, 2 * quarter, quarter - 5}, Qt::Horizontal);
    window_->resizeDocks({&pane["listing"], &pane["tree"]}, {9 * tenth / 2, 7 * tenth / 2}, Qt::Vertical);
    window_->resizeDocks({&pane["preview"], &pane["phis"]}, {7 * tenth / 2, 9 * tenth / 2}, Qt::Vertical);
}

void Panes::updateTabs() {
    for (Pane* pane : all_) {
        pane->showTabs(all_);
    }
}

Pane& Panes::operator[](const QString& name) const {
    return **std::ranges::find(all_, name, &Pane::objectName);
}

Pane& Panes::around(const QWidget* content) const {
    return **std::ranges::find(all_, content, &Pane::content);
}

std::vector<LineView*> Panes::texts() const {
    std::vector<LineView*> found;
    for (const char* name : {"listing", "ssa", "source", "tree"}) {
        found.push_back(qobject_cast<LineView*>((*this)[name].content()));
    }
    return found;
}

} // namespace phiscope::app
