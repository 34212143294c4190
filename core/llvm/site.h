#pragma once

#include "core/base/ids.h"

#include <cstdint>
#include <vector>

namespace phiscope::llvm {

/// What a piece of LLVM IR or machine code comes from. Its number is its debug line, which LLVM carries through to the
/// assembly. A value has one site for each call that it is inlined at.
struct Site {
    /// None for a branch, which has its if or loop instead.
    ir::ValueId value;
    ir::NodeId construct;
    spirv::InstructionId origin;
    /// The site of the call, or zero in the entry point.
    std::uint32_t caller = 0;
};

/// By number. The first is empty, and stands for code that has no site.
using Sites = std::vector<Site>;

} // namespace phiscope::llvm
