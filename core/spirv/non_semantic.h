#pragma once

#include "core/spirv/module.h"

namespace phiscope::spirv {

/// Whether an instruction is of a set that a driver may drop, such as a debug printf.
inline bool isNonSemantic(const Module& module, InstructionId instruction) {
    if (!isExtInst(module[instruction].opcode())) {
        return false;
    }
    const Instruction* set = module.find(module[instruction].operand(0));
    return set != nullptr && set->opcode() == spv::Op::OpExtInstImport && set->string(0).starts_with("NonSemantic.");
}

} // namespace phiscope::spirv
