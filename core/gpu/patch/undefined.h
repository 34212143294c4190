#pragma once

#include "core/gpu/patch/patch.h"

// Each of these makes a choice where SPIR-V leaves one to the driver. If two choices give different results, the
// shader has no one right result for those inputs.

namespace phiscope::gpu {

/// Makes every OpUndef, and every variable that has no initializer, hold `value` in all its numbers.
void pinUndefinedValues(Patch& patch, double value);

/// Sends each index that is out of range to the first element, or to the last.
void pinIndices(Patch& patch, bool toLast);

/// Rounds otherwise, by the seed, where precision is the driver's choice: in matrix products and in the functions of
/// GLSL.std.450. Each number that goes in or comes out moves by up to two parts in 2^23. Returns false if there is
/// none.
bool nudgeRounding(Patch& patch, std::uint32_t seed);

/// The same for what is decorated RelaxedPrecision, which a driver may compute in 16 bits: by up to a part in 2^10.
bool nudgeRelaxedPrecision(Patch& patch, std::uint32_t seed);

} // namespace phiscope::gpu
