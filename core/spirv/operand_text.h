#pragma once

#include "core/spirv/module.h"

// Operands as SPIR-V's assembly spells them. The names come from SPIRV-Tools' grammar, so they are as new as it is.

namespace phiscope::spirv {

/// A piece for each operand after the type and the result: `%7`, `Aligned`, `4`, `u_max`.
std::vector<std::string> spellOperands(const Module& module, InstructionId id);

// Each gives the number where the grammar has no name for it.
std::string enumerantName(spv::StorageClass storage);
std::string enumerantName(spv::BuiltIn builtIn);
std::string enumerantName(spv::GroupOperation operation);
std::string enumerantName(spv::Scope scope);
/// `AcquireRelease|WorkgroupMemory`
std::string enumerantName(spv::MemorySemanticsMask semantics);

} // namespace phiscope::spirv
