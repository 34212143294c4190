#include "app/worker_link/worker_gpu.h"

#include "app/worker_link/worker_wire.h"

#include <QtGlobal>

namespace phiscope::worker {

std::vector<gpu::DeviceInfo> Gpu::devices() {
    return unpack<std::vector<gpu::DeviceInfo>>(ask(JobKind::ListDevices, {}));
}

std::vector<gpu::CompileTarget> Gpu::compileTargets() {
    return unpack<std::vector<gpu::CompileTarget>>(ask(JobKind::ListTargets, {}));
}

gpu::Outcome Gpu::run(const std::string& device, const gpu::Job& job) {
    const gpu::DeviceOptions options{.name = device,
                                     .alwaysGuards = qEnvironmentVariableIntValue("PHISCOPE_GUARDS") != 0};
    auto reply = unpack<GpuReply>(ask(JobKind::RunShader, pack(GpuRequest{options, job})));
    if (!reply.stopped.empty()) {
        throw gpu::RunFault(reply.stopped, true);
    }
    return std::move(reply.outcome);
}

std::vector<gpu::Executable> Gpu::compile(const gpu::CompileTarget& target, const gpu::Job& job) {
    return unpack<std::vector<gpu::Executable>>(
        ask(JobKind::CompileShader,
            pack(GpuRequest{{.name = target.name, .offline = target.offline, .onlyCompiles = !target.robust}, job})));
}

std::string Gpu::ask(JobKind kind, std::string_view request) {
    try {
        return process_.call(kind, request, limit_);
    } catch (const Failure& failure) {
        switch (failure.cause()) {
        case Failure::Cause::Cancelled: throw;
        case Failure::Cause::Crashed: throw gpu::RunFault(failure.what(), false);
        case Failure::Cause::TimedOut: throw gpu::RunFault(failure.what(), true);
        default: throw gpu::CannotRun(failure.what());
        }
    }
}

} // namespace phiscope::worker
