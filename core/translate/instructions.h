#pragma once

#include "core/translate/context.h"

// The handlers, a file for each family. Each computes a value and leaves binding it to `translateInstruction`.

namespace phiscope::translator {

/// Translates anything in a block but its phis and its terminator, and records the step.
void translateInstruction(Context& context, spirv::InstructionId id);

struct Operands {
    std::vector<ir::ValueId> values;
    std::vector<spirv::Word> literals;
};

/// An instruction's ids as whole values, and its other words, from an operand word on.
Operands gather(Context& context, const spirv::Instruction& instruction, std::size_t first = 0);
/// The same in the form of `ir/carried.h`.
Operands gatherCarried(Context& context, const spirv::Instruction& instruction);

/// Each gives nothing for an instruction that is not of its family, or that needs no more than its op.
std::optional<Value> translateComposite(Context& context, const spirv::Instruction& instruction);
std::optional<Value> translateMemory(Context& context, const spirv::Instruction& instruction);

} // namespace phiscope::translator
