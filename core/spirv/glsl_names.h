#pragma once

#include "core/spirv/instruction.h"

namespace phiscope::spirv {

/// For an instruction of GLSL.std.450 its name there (`SmoothStep`), and for any other its opcode without `Op`.
/// The caller knows that an OpExtInst is of that set.
std::string operationName(const Instruction& instruction);

} // namespace phiscope::spirv
