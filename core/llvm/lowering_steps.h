#pragma once

#include "core/llvm/chip.h"
#include "core/passes/definition.h"

namespace phiscope::llvm {

/// For `Options::tools`: a phase that changes no IR, and tells what each entry point's lowering decides.
passes::Definition loweringSteps(Hardware hardware = {});

} // namespace phiscope::llvm
