#pragma once

#include "core/course/telling.h"

namespace phiscope::course {

/// Gives each name of a program with no phis a register as its home, by Chaitin's colouring with the conservative
/// coalescing and the optimistic spilling of Briggs et al. (1994). A register holds one value of any type. Throws Error
/// for fewer than the most values that one statement reads.
void allocateRegisters(Telling& telling, std::uint32_t registers);

} // namespace phiscope::course
