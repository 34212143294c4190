#pragma once

#include "app/support/worker_process.h"
#include "core/gpu/device.h"

// Vulkan through the worker. A shader that cannot run throws gpu::CannotRun, as it would in this process.

namespace phiscope::worker {

constexpr std::chrono::seconds defaultGpuLimit{20};

struct GpuRequest {
    gpu::DeviceOptions device;
    gpu::Job job;
};

std::vector<gpu::DeviceInfo> listDevices(Process& process);
std::vector<gpu::CompileTarget> listCompileTargets(Process& process);

/// `device` is a part of the device's name; empty picks the best. The process must outlive the runner.
gpu::Runner gpuRunner(Process& process, std::string device = {}, std::chrono::milliseconds limit = defaultGpuLimit);

std::vector<gpu::Executable> compile(Process& process, const gpu::CompileTarget& target, const gpu::Job& job);

} // namespace phiscope::worker
