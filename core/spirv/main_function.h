#pragma once

#include "core/spirv/module.h"

namespace phiscope::spirv {

/// The first entry point, unless it only wraps another function, as the compilers of HLSL and Slang have it.
/// None for a module with no function.
FunctionId mainFunctionOf(const Module& module);

} // namespace phiscope::spirv
