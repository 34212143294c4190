#include "app/window/pane_list.h"

#include "app/files/input_files.h"
#include "app/window/panes.h"
#include "app/window/worker_gpu_queue.h"
#include "views/compare/both_runs_pane.h"
#include "views/compare/chain_session.h"
#include "views/compare/compare_pane.h"
#include "views/compare/finding_pane.h"
#include "views/compare/modules_model.h"
#include "views/compare/reduction_pane.h"
#include "views/compare/results_pane.h"
#include "views/preview/inputs_panel.h"
#include "views/preview/preview_pane.h"
#include "views/results/runs.h"

namespace phiscope::app {

void addComparePanes(Panes& panes, views::Workspace& workspace, views::Runs& /*runs*/) {
    using enum Layout;
    using enum Opens;
    using enum Stack;
    using views::ResultsPane;
    auto& session = *new views::ChainSession(workspace, &panes);
    panes.add(new views::ComparePane(workspace, session), {.name = "compare",
                                                           .title = Panes::tr("Compare"),
                                                           .seats = {{Compare, TopMiddle}},
                                                           .menu = Menu::Compare,
                                                           .leadsMenu = true,
                                                           .key = Qt::ALT | Qt::Key_8});
    auto& bothRuns = panes.add(new views::BothRunsPane(workspace, session), {.name = "bothRuns",
                                                                             .title = Panes::tr("Both runs"),
                                                                             .seats = {{Compare, TopMiddle, Behind}},
                                                                             .menu = Menu::Compare});
    panes.add(new views::ReductionPane(workspace, session), {.name = "reduced",
                                                             .title = Panes::tr("Reduced"),
                                                             .seats = {{Compare, TopMiddle, OnDemand}},
                                                             .menu = Menu::Compare});
    panes.add(
        new views::FindingPane(workspace, session),
        {.name = "finding", .title = Panes::tr("Finding"), .seats = {{Compare, TopRight}}, .menu = Menu::Compare});
    panes.add(new views::ModulesModel(workspace, session),
              {.name = "modules", .title = Panes::tr("Modules"), .seats = {{Compare, TopRight, Behind}}});
    auto& results = panes.add(
        new ResultsPane(workspace, session, std::make_unique<WorkerGpuQueue>()),
        {.name = "results", .title = Panes::tr("Results"), .seats = {{Compare, BottomRight}}, .menu = Menu::Compare});
    QObject::connect(&results, &ResultsPane::picked, &bothRuns, &views::BothRunsPane::showInvocation);
}

void addPreviewPanes(Panes& panes, views::Workspace& workspace, views::Runs& runs) {
    using enum Layout;
    using enum Stack;
    using views::PreviewPane;
    using views::Runs;
    auto& preview = panes.add(new PreviewPane(workspace, std::make_unique<WorkerGpuQueue>()),
                              {.name = "preview",
                               .title = Panes::tr("Preview"),
                               .seats = {{Translate, TopRight}, {Debug, TopRight}, {Welcome, TopMiddle}},
                               .visits = TopRight,
                               .menu = Menu::Run,
                               .key = Qt::ALT | Qt::Key_9,
                               .widens = true});
    preview.setShaderLoader(loadModule);
    preview.setInputFiles(inputFiles());
    QObject::connect(&preview, &PreviewPane::ran, &runs, &Runs::publish);
    QObject::connect(&preview, &PreviewPane::picked, &runs, &Runs::picked);
    QObject::connect(&preview, &PreviewPane::inputsRequested, &runs, &Runs::inputsWanted);
    QObject::connect(&runs, &Runs::pickWanted, &preview, &PreviewPane::setPick);
    QObject::connect(&runs, &Runs::pickWanted, &panes.of<PreviewPane>(), &Pane::bringForward);

    panes.add(qobject_cast<views::InputsPanel*>(preview.inputsPanel()),
              {.name = "inputs",
               .title = Panes::tr("Inputs"),
               .seats = {{Debug, BottomRight}, {Compare, TopRight, Opens::Behind}},
               .visits = BottomRight});
    QObject::connect(&runs, &Runs::inputsWanted, &panes.of<views::InputsPanel>(), &Pane::bringForward);

    // In the Compare layout the preview is out of sight, and the inputs' panel serves the results of the chain.
    auto& results = panes.view<views::ResultsPane>();
    QObject::connect(&results, &views::ResultsPane::ran, &preview, &PreviewPane::showInputsOf);
    QObject::connect(&results, &views::ResultsPane::verified, &preview, &PreviewPane::takeVerdict);
    QObject::connect(&preview, &PreviewPane::setChosen, &results, &views::ResultsPane::showOwnInputs);
}

} // namespace phiscope::app
