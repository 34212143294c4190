#pragma once

#include "core/course/program.h"

namespace phiscope::course {

/// The function's blocks and edges, with no statements yet. What cannot be reached is left out. Of the blocks that the
/// user has not named, an empty one that is no join gives way to an edge, and one that only follows another joins it.
/// Throws Error for a branch that leads to no block of the function, or to its first.
std::vector<Block> readBlocks(const spirv::Module& module, spirv::FunctionId function);

/// Whether an instruction has no part in any statement: a label, a merge, a line or other debug information.
bool isScaffolding(const spirv::Module& module, const spirv::Instruction& instruction);

} // namespace phiscope::course
