#include "core/blame/machine.h"

namespace phiscope::blame {

void Machine::requireTraceable(const Run& run) const {
    // Tracing takes several runs, and a logged run many steps for each of the plain one.
    constexpr std::uint64_t costOfTracing = 20;
    if (run.longest > patience_ / costOfTracing) {
        throw TooSlow();
    }
}

Run Machine::run(const gpu::Job& job, InterpretOptions how) {
    constexpr std::uint64_t costOfDeviceRun = 200'000;
    const auto checkCancelled = [&] {
        if (options_.isCancelled && options_.isCancelled()) {
            throw Cancelled();
        }
    };
    checkCancelled();
    how.isCancelled = [&] {
        checkCancelled();
        return false;
    };
    how.patience = how.only.empty() ? patience_ : UINT64_MAX;
    how.subgroupSize = subgroupSize_;
    if (isDevice() && !options_.device) {
        throw gpu::CannotRun("there is no Vulkan device to run it on");
    }
    Run run;
    try {
        run.outcome = isDevice() ? options_.device(job) : interpreter_.run(job, how);
    } catch (const RunStopped& stopped) {
        run.outcome = stopped.partial();
        run.stop = {stopped.what(), stopped.hung(), true, stopped.invocations()};
    } catch (const gpu::RunFault& fault) {
        run.stop = {fault.what(), fault.hung()};
    }
    run.cost = isDevice() ? costOfDeviceRun : interpreter_.steps();
    run.longest = isDevice() ? 0 : interpreter_.longestSteps();
    for (const gpu::Buffer& buffer : job.buffers) {
        run.cost += buffer.bytes.size() / 4;
    }
    for (const gpu::Image& image : job.images) {
        run.cost += image.texels.size() / 2;
    }
    return run;
}

} // namespace phiscope::blame
