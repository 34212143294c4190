#pragma once

#include "core/eval/activity.h"
#include "core/eval/interpreter.h"
#include "core/gpu/plan/plan.h"

namespace phiscope::gpu {

/// The share of lanes at work all over a picture: what divergence costs where.
struct WorkMap {
    /// In pixels, or for a compute shader in invocations.
    Extent whole;
    /// The part of that for which one wave, or one workgroup, was run.
    Extent cell;
    std::uint32_t columns = 0;
    /// Row after row. Nothing is spent where nothing is drawn.
    std::vector<eval::Share> shares;
    eval::Share total;
};

/// For a fragment or a compute shader. The longer the shader runs, the larger the cells are. `options` must give the
/// size of a subgroup. Throws Error.
WorkMap mapWork(const ir::Module& module, const Shader& shader, const Plan& plan, eval::RunOptions options);

} // namespace phiscope::gpu
