#pragma once

#include "core/eval/interpreter.h"
#include "core/llvm/tools.h"

namespace phiscope::llvm {

/// Runs all workgroups of a dispatch on this machine's processor: the lowering that a chip gets, through `opt` and
/// `lli`. Of the options it takes the entry point, the specialization and the count of workgroups. Each invocation is
/// a subgroup of its own. Throws Error, located at the instruction, at an image, a placeholder or an access out of
/// range.
void runOnHost(const Tools& tools, const ir::Module& module, eval::Resources& resources,
               const eval::RunOptions& options = {}, const Patience& patience = {});

} // namespace phiscope::llvm
