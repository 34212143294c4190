#pragma once

#include "tests/support/shaders.h"

#include <functional>

// Miscompiles, made by hand.

namespace phiscope::test {

struct Planted {
    ModulePointer module;
    /// What was changed, or for what was dropped the instruction that took its number.
    spirv::InstructionId instruction;
};

/// Changes the words of an instruction with this opcode: the first, or the one after `skipped` others. With none left,
/// the instruction is dropped. Throws Error if there is no such instruction.
Planted plant(const spirv::Module& module, spv::Op opcode, const std::function<void(std::vector<spirv::Word>&)>& change,
              int skipped = 0);

Planted withOpcode(const spirv::Module& module, spv::Op from, spv::Op to, int skipped = 0);

} // namespace phiscope::test
