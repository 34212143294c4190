#pragma once

#include "core/gpu/replay/interpreted.h"
#include "core/gpu/verdict/builds.h"

// From a translation and the user's inputs to a run. Every engine starts from the same plan, and so from the same
// bytes.

namespace phiscope::workbench {

struct Prepared {
    /// Emitted from the IR.
    gpu::Shader shader;
    gpu::Inputs inputs;
    gpu::Plan plan;

    /// The entry point, the specialization constants and the size of the dispatch.
    [[nodiscard]] eval::RunOptions runOptions() const { return gpu::runOptionsFor(shader, inputs, plan); }
    [[nodiscard]] eval::Resources resources() const { return gpu::resourcesOf(plan, shader.interface()); }
};

/// It needs no device, nor a module that is valid for Vulkan. Throws gpu::CannotRun.
Prepared prepare(const Translation& translation, const gpu::EntryChoice& entry, gpu::Inputs inputs);

/// The whole dispatch of a compute shader. `options` start as the prepared run's own. Throws Error.
gpu::Outcome interpret(const Prepared& prepared, const ir::Module& module, const eval::RunOptions& options);

/// Throws gpu::CannotRun.
gpu::Outcome runOnDevice(const gpu::Runner& runner, const Prepared& prepared);

} // namespace phiscope::workbench
