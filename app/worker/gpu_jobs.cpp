#include "app/worker/gpu_jobs.h"

#include "app/worker_link/worker_gpu.h"
#include "app/worker_link/worker_wire.h"

#include <cstdio>
#include <cstdlib>

namespace phiscope::worker {

std::string GpuJobs::listDevices() {
    return pack(gpu::listDevices());
}

std::string GpuJobs::listTargets() {
    return pack(gpu::listCompileTargets());
}

std::string GpuJobs::runShader(std::string_view request) {
    const auto [options, job] = unpack<GpuRequest>(request);
    try {
        return pack(GpuReply{open(options).run(job)});
    } catch (const gpu::RunFault& fault) {
        if (fault.hung()) {
            return pack(GpuReply{.stopped = fault.what()});
        }
        // A lost device never works again, and a new process is the one sure way to get another.
        std::fprintf(stderr, "%s\n", fault.what());
        std::_Exit(EXIT_FAILURE);
    }
}

std::string GpuJobs::compileShader(std::string_view request) {
    const auto [options, job] = unpack<GpuRequest>(request);
    return pack(open(options).compile(job));
}

gpu::Device& GpuJobs::open(const gpu::DeviceOptions& options) {
    if (!device_ || options != options_) {
        device_.reset();
        device_ = std::make_unique<gpu::Device>(options);
        options_ = options;
    }
    return *device_;
}

} // namespace phiscope::worker
