#pragma once

#include "core/eval/hazards.h"
#include "core/eval/interpreter.h"
#include "core/gpu/plan/plan.h"
#include "core/gpu/replay/quad.h"

namespace phiscope::lint {

/// A checked run of an entry point: a dispatch, a draw's vertices, or waves of pixels from all over its picture.
struct Trial {
    /// Throws gpu::CannotRun if no inputs can be made. `options` give the size of a wave and the limits.
    Trial(const ir::Module& module, const gpu::EntryChoice& entry, gpu::Inputs given, const eval::RunOptions& options);

    gpu::Pick pickOf(const eval::Occurrence& occurrence) const;
    /// `pixel (3, 4)`, `vertex 7`. Empty for a compute shader, whose invocations `eval::describe` names well.
    eval::InvocationName names() const;

    gpu::Inputs inputs;
    gpu::Shader shader;
    gpu::Plan plan;
    eval::Hazards hazards;
    /// Why it did not come to its end.
    std::optional<Diagnostic> stop;
    /// The budget of steps ran out before the last workgroup or wave.
    bool isPartial = false;

private:
    void run(const ir::Module& module, const eval::RunOptions& options);

    std::vector<gpu::Pick> pixels_;
};

} // namespace phiscope::lint
