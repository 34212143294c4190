#pragma once

#include "core/gpu/verdict/verify.h"
#include "core/translation.h"
#include "core/workbench/input_request.h"

namespace phiscope::workbench {

struct EntryVerdict {
    gpu::EntryChoice entry;
    gpu::Verdict verdict;
    /// What the sets of inputs were made from, if it came to that.
    std::optional<gpu::Shader> original;
    gpu::Inputs given;
};

/// Gives the user's inputs for an entry point.
using InputBinder = std::function<gpu::Inputs(const ShaderMaker&)>;

/// Runs each entry point beside its translation, in time that grows with their sizes and not with the module's times
/// their number. A difference is traced to a pass by translating again with `options`. Throws gpu::CannotRun if no
/// entry point can run, and whatever `bind` throws.
std::vector<EntryVerdict> verifyTranslation(const gpu::Runner& runner, const Translation& translation,
                                            const Options& options, const InputBinder& bind);

} // namespace phiscope::workbench
