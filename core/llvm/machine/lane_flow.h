#pragma once

#include "core/llvm/machine/machine_code.h"

namespace phiscope::llvm {

/// The ways from one instruction to the next, as one lane sees them.
struct LaneFlow {
    /// For each instruction, its neighbours.
    using Ways = std::vector<std::vector<std::uint32_t>>;

    explicit LaneFlow(const MachineCode& code);

    Ways after;
    Ways before;
};

} // namespace phiscope::llvm
