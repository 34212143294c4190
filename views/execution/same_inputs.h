#pragma once

#include "views/results/device_run.h"

namespace phiscope::views {

/// Whether two runs differ at most in their picks, their clocks and their passes.
inline bool haveSameInputs(const DeviceRun& first, const DeviceRun& second) {
    const auto partsOf = [](const DeviceRun& run) {
        const gpu::Inputs& inputs = run.inputs;
        return std::tuple_cat(std::tie(run.subject.module, run.subject.entry, inputs.size, inputs.mesh, inputs.values,
                                       inputs.textures, inputs.buffers, inputs.oneWorkgroup, inputs.variation.seed,
                                       inputs.groups, inputs.zeroesRest),
                              std::tuple(inputs.vertexShader ? &inputs.vertexShader->module() : nullptr));
    };
    return partsOf(first) == partsOf(second);
}

} // namespace phiscope::views
