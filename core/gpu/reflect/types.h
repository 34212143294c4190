#pragma once

#include "core/gpu/job/format.h"
#include "core/spirv/module.h"

#include <optional>

// Questions about the types and constants of a valid module.

namespace phiscope::gpu {

/// Throws CannotRun for an id that nothing defines.
const spirv::Instruction& definitionOf(const spirv::Module& module, spirv::Id id);

struct VectorType {
    Scalar scalar;
    std::uint32_t count = 1;
    spirv::Id componentType = 0;
};

/// For a scalar or a vector of numbers or booleans.
std::optional<VectorType> vectorType(const spirv::Module& module, spirv::Id type);

/// What a pointer value points at.
spirv::Id pointeeType(const spirv::Module& module, spirv::Id pointer);

/// The value of a scalar constant, or the default of a specialization constant.
std::optional<double> constantValue(const spirv::Module& module, spirv::Id id);

/// The number of elements of an array, columns of a matrix or components of a vector, where it is known.
std::optional<std::uint32_t> elementCount(const spirv::Module& module, spirv::Id type);

/// Of a stated length or not.
bool isArray(const spirv::Module& module, spirv::Id type);

inline bool isAccessChain(spv::Op opcode) {
    return opcode == spv::Op::OpAccessChain || opcode == spv::Op::OpInBoundsAccessChain;
}

/// The first operand of a decoration.
std::optional<spirv::Word> decorationValue(const spirv::Module& module, spirv::Id id, spv::Decoration kind,
                                           spirv::Word member = spirv::Decoration::noMember);

/// The entry point's function and all that it can call.
std::vector<spirv::FunctionId> calledFunctions(const spirv::Module& module, const spirv::EntryPoint& entry);

/// Calls `visit(InstructionId, const Instruction&)` for each instruction of the functions.
template <typename Visit>
void forEachInstruction(const spirv::Module& module, std::span<const spirv::FunctionId> functions, Visit visit) {
    for (const spirv::FunctionId function : functions) {
        for (std::uint32_t at = module[function].first.index; at <= module[function].last.index; ++at) {
            visit(spirv::InstructionId(at), module.instructions()[at]);
        }
    }
}

} // namespace phiscope::gpu
