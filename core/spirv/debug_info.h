#pragma once

#include "core/spirv/module.h"

namespace phiscope::spirv {

/// Whether an OpExtInstImport names a set that only describes the shader. Debug printf and debug break do something,
/// so they are not such sets.
bool isDescriptiveSet(const Instruction& import);

/// Whether an instruction only describes the shader: it feeds names and source positions, and is not translated.
bool isDebugInfo(const Module& module, const Instruction& instruction);

} // namespace phiscope::spirv
