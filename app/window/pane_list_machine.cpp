#include "app/window/pane_list.h"

#include "app/window/panes.h"
#include "app/window/worker_gpu_queue.h"
#include "views/machine/driver_pane.h"

namespace phiscope::app {

void addMachinePanes(Panes& panes, views::Workspace& workspace) {
    panes.add(new views::DriverPane(workspace, std::make_unique<WorkerGpuQueue>()),
              {.name = "machine",
               .title = Panes::tr("Machine"),
               .seats = {{Layout::Machine, Stack::TopRight}},
               .menu = Menu::Run,
               .key = Qt::ALT | Qt::Key_0});
}

} // namespace phiscope::app
