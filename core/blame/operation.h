#pragma once

#include "core/blame/trace.h"

namespace phiscope::blame {

/// What an instruction does, apart from its operands.
struct Operation {
    std::uint64_t meaning = 0;
    /// Each lane of the result depends on that lane of each operand alone.
    bool isLanewise = false;
    bool commutes = false;
    /// Other invocations have a say in its result.
    bool isHearsay = false;
    /// If it is lanewise, and `eval::evaluate` knows it.
    std::optional<ir::Op> op;
};

Operation operationOf(const LogScript& script, const spirv::Instruction& instruction);

bool isAtomic(spv::Op opcode);

} // namespace phiscope::blame
