#pragma once

#include "core/spirv/module.h"

namespace phiscope::spirv {

bool isGlslInstruction(const Module& module, const Instruction& instruction);

/// For an instruction of GLSL.std.450 its name there (`SmoothStep`), and for any other its opcode without `Op`.
std::string operationName(const Module& module, const Instruction& instruction);

} // namespace phiscope::spirv
