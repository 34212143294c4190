#include "app/window/pane_list.h"

#include "app/files/input_files.h"
#include "app/window/panes.h"
#include "app/window/worker_gpu_queue.h"
#include "views/compare/compare_pane.h"
#include "views/preview/inputs_panel.h"
#include "views/preview/preview_pane.h"
#include "views/results/runs.h"

namespace phiscope::app {

void addComparePanes(Panes& panes, views::Workspace& workspace, views::Runs& runs) {
    auto& compare = panes.add(new views::ComparePane(workspace, std::make_unique<WorkerGpuQueue>(), loadModule),
                              {.name = "compare",
                               .title = Panes::tr("Compare"),
                               .seats = {{Layout::Compare, Stack::TopMiddle}},
                               .menu = Menu::Compare,
                               .leadsMenu = true,
                               .key = Qt::ALT | Qt::Key_8});
    QObject::connect(&runs, &views::Runs::ran, &compare, &views::ComparePane::useInputsOf);
}

void addPreviewPanes(Panes& panes, views::Workspace& workspace, views::Runs& runs) {
    using enum Layout;
    using enum Stack;
    using views::PreviewPane;
    using views::Runs;
    auto& preview =
        panes.add(new PreviewPane(workspace, std::make_unique<WorkerGpuQueue>()),
                  {.name = "preview",
                   .title = Panes::tr("Preview"),
                   .seats = {{Translate, TopRight}, {Debug, TopRight}, {Compare, TopRight}, {Welcome, TopMiddle}},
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
               .seats = {{Debug, BottomRight}, {Compare, BottomRight}},
               .visits = BottomRight});
    QObject::connect(&runs, &Runs::inputsWanted, &panes.of<views::InputsPanel>(), &Pane::bringForward);
}

} // namespace phiscope::app
