#pragma once

#include "core/passes/passes.h"

// The passes that `full` has and `all` has not, a file each.

namespace phiscope::passes {

void propagateConstants(ir::Builder& builder, trace::Recorder& recorder);
void hoistInvariants(ir::Builder& builder, trace::Recorder& recorder);
void unrollLoops(ir::Builder& builder, trace::Recorder& recorder);
void flattenIfs(ir::Builder& builder, trace::Recorder& recorder);

/// Every built-in pass, in the order in which `full` runs them.
std::span<const Pass> fullPassTable();

} // namespace phiscope::passes
