#pragma once

#include "core/base/ids.h"
#include "core/gpu/replay/quad.h"

#include <QObject>

#include <memory>
#include <optional>

namespace phiscope::views {

struct DeviceRun;
class Workspace;

/// What the views that run the shader share, so that none knows another: the latest run on the device, and the wishes
/// for the next.
class Runs : public QObject {
    Q_OBJECT

public:
    Runs(const Workspace& workspace, QObject* parent);

    /// Of the workspace's module, or null.
    const std::shared_ptr<const DeviceRun>& latest() const { return latest_; }
    /// A run of another module counts as none.
    void publish(const std::shared_ptr<const DeviceRun>& run);

signals:
    /// With null, the shader did not run.
    void ran(const std::shared_ptr<const phiscope::views::DeviceRun>& run);
    /// The next run should record this invocation, or none.
    void pickWanted(const std::optional<phiscope::gpu::Pick>& pick);
    /// The user has pointed at an invocation, to step through it.
    void picked();
    /// The debugger should stand at an instruction of the input, in this invocation or else in any.
    void debugWanted(const std::optional<phiscope::gpu::Pick>& pick, phiscope::spirv::InstructionId instruction);
    /// The user wants to see the inputs.
    void inputsWanted();

private:
    const Workspace& workspace_;
    std::shared_ptr<const DeviceRun> latest_;
};

} // namespace phiscope::views
