#include "app/window/pane_list.h"

#include "app/window/panes.h"
#include "views/execution/execution_pane.h"
#include "views/results/runs.h"

namespace phiscope::app {

void addDebugPanes(Panes& panes, views::Workspace& workspace, views::Runs& runs) {
    using views::ExecutionPane;
    using views::Runs;
    auto& execution = panes.add(new ExecutionPane(workspace), {.name = "execution",
                                                               .title = Panes::tr("Execution"),
                                                               .seats = {{Layout::Debug, Stack::TopMiddle}},
                                                               .menu = Menu::Run,
                                                               .leadsMenu = true});
    QObject::connect(&execution, &ExecutionPane::pickWanted, &runs, &Runs::pickWanted);
    QObject::connect(&runs, &Runs::ran, &execution, &ExecutionPane::setRun);
    QObject::connect(&runs, &Runs::picked, &panes.of<ExecutionPane>(), &Pane::bringForward);
}

} // namespace phiscope::app
