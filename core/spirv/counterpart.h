#pragma once

#include "core/spirv/module.h"

// What something of one version of a module is called in another, where every id may have changed.

namespace phiscope::spirv {

/// By name, or for one that has none by position. None if there is none.
FunctionId counterpartOf(FunctionId function, const Module& before, const Module& after);

/// The like instruction whose neighbours agree longest, and among equals the nearest. None unless at least
/// `leastContext` of them agree, itself included.
InstructionId counterpartOf(InstructionId instruction, const Module& before, const Module& after,
                            std::size_t leastContext = 1);

} // namespace phiscope::spirv
