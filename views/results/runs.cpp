#include "views/results/runs.h"

#include "views/common/workspace.h"
#include "views/results/device_run.h"

namespace phiscope::views {

Runs::Runs(const Workspace& workspace, QObject* parent) : QObject(parent), workspace_(workspace) {
    connect(&workspace, &Workspace::moduleChanged, this, [this] { latest_.reset(); });
}

void Runs::publish(const std::shared_ptr<const DeviceRun>& run) {
    latest_ = run && run->subject.module == workspace_.module() ? run : nullptr;
    emit ran(latest_);
}

} // namespace phiscope::views
