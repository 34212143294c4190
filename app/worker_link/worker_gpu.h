#pragma once

#include "app/worker_link/worker_process.h"
#include "core/gpu/job/driver.h"

namespace phiscope::worker {

struct GpuRequest {
    gpu::DeviceOptions device;
    gpu::Job job;
};

struct GpuReply {
    gpu::Outcome outcome;
    /// Why the device's guards stopped the run, if they did.
    std::string stopped;
};

/// Vulkan through a worker process, which must outlive it.
class Gpu : public gpu::Driver {
public:
    /// For each call. Compiling a large shader on a slow machine takes seconds.
    static constexpr std::chrono::seconds defaultLimit{20};

    explicit Gpu(Process& process, std::chrono::milliseconds limit = defaultLimit) : process_(process), limit_(limit) {}

    std::vector<gpu::DeviceInfo> devices() override;
    std::vector<gpu::CompileTarget> compileTargets() override;
    gpu::Outcome run(const std::string& device, const gpu::Job& job) override;
    std::vector<gpu::Executable> compile(const gpu::CompileTarget& target, const gpu::Job& job) override;

private:
    std::string ask(JobKind kind, std::string_view request);

    Process& process_;
    std::chrono::milliseconds limit_;
};

} // namespace phiscope::worker
