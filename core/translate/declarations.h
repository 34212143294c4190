#pragma once

#include "core/translate/context.h"

namespace phiscope::translator {

/// Gives meaning to an instruction that stands outside the functions: a type, a constant or a global variable.
void translateDeclaration(Context& context, spirv::InstructionId id);

/// Returns false if the instruction declares no type.
bool translateType(Context& context, const spirv::Instruction& instruction);

} // namespace phiscope::translator
