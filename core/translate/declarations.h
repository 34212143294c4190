#pragma once

#include "core/translate/context.h"

namespace phiscope::translator {

/// Gives meaning to an instruction that stands outside the functions: a type, a constant or a global variable.
void translateDeclaration(Context& context, spirv::InstructionId id);

/// Returns false if the instruction declares no type.
bool translateType(Context& context, const spirv::Instruction& instruction);

/// What the IR knows of the decorations of an id, its members' aside.
ir::Decorations readDecorations(const spirv::Module& source, spirv::Id id);

/// Gives the module these entry points, with their variables and modes. Call it once all else is declared.
void declareEntryPoints(Context& context, std::span<const spirv::EntryPoint* const> entryPoints, ir::Module& module);

} // namespace phiscope::translator
