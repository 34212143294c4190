#pragma once

#include "core/gpu/job/device_info.h"

namespace phiscope::gpu {

/// Vulkan at arm's length: the calls of vulkan/device.h, carried out where a hang or a crash can do no harm.
/// Each blocks, and throws CannotRun.
class Driver {
public:
    virtual ~Driver() = default;

    virtual std::vector<DeviceInfo> devices() = 0;
    virtual std::vector<CompileTarget> compileTargets() = 0;
    /// `device` is a part of the device's name; empty picks the best.
    virtual Outcome run(const std::string& device, const Job& job) = 0;
    virtual std::vector<Executable> compile(const CompileTarget& target, const Job& job) = 0;

    [[nodiscard]] Runner runner(std::string device = {}) {
        return [this, device = std::move(device)](const Job& job) { return run(device, job); };
    }
};

} // namespace phiscope::gpu
