#include "core/lint/trial.h"

#include "core/gpu/replay/interpreted.h"
#include "core/gpu/replay/replay.h"
#include "core/gpu/replay/sample.h"
#include "core/gpu/verdict/builds.h"

#include <fmt/format.h>

namespace phiscope::lint {
Trial::Trial(const ir::Module& module, const gpu::EntryChoice& entry, gpu::Inputs given,
             const eval::RunOptions& options)
    : inputs(std::move(given)),
      shader(gpu::buildFrom(module, entry, gpu::specValuesOf(inputs), gpu::Shader::Origin::Emitter).shader),
      plan(gpu::makePlan(shader, inputs)) {
    std::uint64_t steps = 0;
    eval::RunOptions checked = gpu::runOptionsFor(shader, inputs, plan);
    checked.subgroupSize = options.subgroupSize;
    checked.stepLimit = options.stepLimit;
    checked.stepBudget = inputs.groups ? UINT64_MAX : options.stepBudget;
    checked.isCancelled = options.isCancelled;
    checked.hazards = &hazards;
    checked.stepsTaken = &steps;
    try {
        run(module, checked);
    } catch (const Error& error) {
        stop = error.diagnostic();
    }
    isPartial = steps > checked.stepBudget && shader.stage() == gpu::Stage::Compute && plan.job.groups.count() > 1;
}

void Trial::run(const ir::Module& module, const eval::RunOptions& options) {
    eval::Resources resources = gpu::resourcesOf(plan, shader.interface());
    switch (shader.stage()) {
    case gpu::Stage::Compute: eval::runDispatch(module, resources, options); break;
    case gpu::Stage::Fragment: {
        gpu::Fragments fragments = gpu::sampleFragments(gpu::Raster(plan, shader), options.subgroupSize);
        pixels_ = std::move(fragments.pixels);
        eval::runFragments(module, resources, fragments.inputs, options);
        break;
    }
    case gpu::Stage::Vertex: eval::runVertices(module, resources, gpu::sampleVertices(plan, shader), options);
    }
}

gpu::Pick Trial::pickOf(const eval::Occurrence& occurrence) const {
    switch (shader.stage()) {
    case gpu::Stage::Compute: return gpu::pickOf(occurrence, plan.job.workgroup);
    case gpu::Stage::Fragment: return pixels_.at(occurrence.invocation);
    case gpu::Stage::Vertex: break;
    }
    return {occurrence.invocation};
}

eval::InvocationName Trial::names() const {
    if (shader.stage() == gpu::Stage::Compute) {
        return {};
    }
    return [this](const eval::Occurrence& occurrence) { return gpu::nameOf(pickOf(occurrence), shader.stage()); };
}

} // namespace phiscope::lint
