#pragma once

#include "core/ir/module.h"

namespace phiscope::ir {

/// Which of SPIR-V's universal validation rules (section 2.16 of its specification) a well-typed instruction breaks,
/// as the end of a sentence about it; empty if none.
std::string brokenSpirvRule(const Module& module, ValueId value);

} // namespace phiscope::ir
