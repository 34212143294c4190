#include "core/lint/trial.h"

#include "core/gpu/replay/interpreted.h"
#include "core/gpu/replay/raster.h"
#include "core/gpu/replay/replay.h"
#include "core/gpu/verdict/builds.h"

#include <fmt/format.h>

namespace phiscope::lint {
namespace {

/// Tiles of a grid over the picture, in an order that stays spread out wherever the budget ends it.
gpu::Fragments sampleFragments(const gpu::Raster& raster, std::uint32_t waveSize) {
    constexpr std::uint32_t across = 5;
    constexpr std::uint32_t stride = 7;
    std::vector<gpu::PlacedQuad> quads;
    for (std::uint32_t number = 0; number < across * across; ++number) {
        const std::uint32_t cell = (across * across / 2 + number * stride) % (across * across);
        const gpu::Pick pixel{(2 * (cell % across) + 1) * raster.size().width / (2 * across),
                              (2 * (cell / across) + 1) * raster.size().height / (2 * across)};
        for (gpu::PlacedQuad& quad : raster.tileAt(pixel, waveSize)) {
            // In a small picture tiles coincide, and a pixel would race with itself.
            if (std::ranges::find(quads, quad.corner, &gpu::PlacedQuad::corner) == quads.end()) {
                quads.push_back(std::move(quad));
            }
        }
    }
    return gpu::fragmentsOf(quads);
}

} // namespace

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
        gpu::Fragments fragments = sampleFragments(gpu::Raster(plan, shader), options.subgroupSize);
        pixels_ = std::move(fragments.pixels);
        eval::runFragments(module, resources, fragments.inputs, options);
        break;
    }
    case gpu::Stage::Vertex: {
        constexpr std::uint32_t mostVertices = 512;
        std::vector<eval::Varyings> vertices(std::min(plan.job.draw.value().vertexCount, mostVertices));
        for (std::uint32_t vertex = 0; vertex < vertices.size(); ++vertex) {
            vertices[vertex] = gpu::vertexInputs(plan, shader.interface(), vertex);
        }
        eval::runVertices(module, resources, vertices, options);
    }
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
