#pragma once

#include "core/gpu/patch.h"

// Each of these makes a choice where SPIR-V leaves one to the driver. If two choices give different results, the
// shader has no one right result for those inputs.

namespace phiscope::gpu {

/// Makes every OpUndef, and every variable that has no initializer, hold `value` in all its numbers.
void pinUndefinedValues(Patch& patch, double value);

/// Sends each index that is out of range to the first element, or to the last.
void pinIndices(Patch& patch, bool toLast);

} // namespace phiscope::gpu
