#include "app/support/worker_gpu.h"

#include "app/support/worker_wire.h"

namespace phiscope::worker {
namespace {

template <class Result>
Result ask(Process& process, JobKind kind, std::string_view request, std::chrono::milliseconds limit) {
    try {
        return unpack<Result>(process.call(kind, request, limit));
    } catch (const Failure& failure) {
        switch (failure.cause()) {
        case Failure::Cause::Cancelled: throw;
        case Failure::Cause::Crashed: throw gpu::RunFault(failure.what(), false);
        case Failure::Cause::TimedOut: throw gpu::RunFault(failure.what(), true);
        default: throw gpu::CannotRun(failure.what());
        }
    }
}

} // namespace

std::vector<gpu::DeviceInfo> listDevices(Process& process) {
    return ask<std::vector<gpu::DeviceInfo>>(process, JobKind::ListDevices, {}, defaultGpuLimit);
}

std::vector<gpu::CompileTarget> listCompileTargets(Process& process) {
    return ask<std::vector<gpu::CompileTarget>>(process, JobKind::ListTargets, {}, defaultGpuLimit);
}

gpu::Runner gpuRunner(Process& process, std::string device, std::chrono::milliseconds limit) {
    return [&process, options = gpu::DeviceOptions{std::move(device)}, limit](const gpu::Job& job) {
        return ask<gpu::Outcome>(process, JobKind::RunShader, pack(GpuRequest{options, job}), limit);
    };
}

std::vector<gpu::Executable> compile(Process& process, const gpu::CompileTarget& target, const gpu::Job& job) {
    return ask<std::vector<gpu::Executable>>(process, JobKind::CompileShader,
                                             pack(GpuRequest{{target.name, target.offline}, job}), defaultGpuLimit);
}

} // namespace phiscope::worker
