#pragma once

#include "core/gpu/job/device_info.h"

#include <memory>
#include <string_view>

namespace phiscope::gpu {

/// The devices with Vulkan 1.2, best first. With none, throws CannotRun saying what to install.
std::vector<DeviceInfo> listDevices();

/// Only the targets that answer. With none, throws CannotRun saying why.
std::vector<CompileTarget> listCompileTargets();

/// A Vulkan device in this process, which a driver can hang or abort: the programs use it in their worker.
/// Every module is validated for Vulkan before the driver sees it. All members throw CannotRun.
class Device {
public:
    explicit Device(const DeviceOptions& options = {});
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    /// Recent pipelines are kept, so the same shaders run again at once on other inputs. A shader that uses up its
    /// budget of trips gives a RunFault that says it hung, after which the device still works.
    Outcome run(const Job& job);

    /// What the driver makes of the job's shaders.
    std::vector<Executable> compile(const Job& job);

    [[nodiscard]] Runner runner() {
        return [this](const Job& job) { return run(job); };
    }

    std::vector<std::string> takeValidationMessages();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace phiscope::gpu
