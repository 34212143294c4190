#pragma once

#include "core/gpu/vulkan/device.h"

#include <memory>
#include <string>
#include <string_view>

namespace phiscope::worker {

/// The worker's side of app/worker_link/worker_gpu.h. The device stays open from job to job.
class GpuJobs {
public:
    static std::string listDevices();
    static std::string listTargets();
    std::string runShader(std::string_view request);
    std::string compileShader(std::string_view request);

private:
    gpu::Device& open(const gpu::DeviceOptions& options);

    gpu::DeviceOptions options_;
    std::unique_ptr<gpu::Device> device_;
};

} // namespace phiscope::worker
