#pragma once

#include "core/ir/module.h"

namespace phiscope::ir {

/// The shortest text that reads back as the same bits: `0.05`, `-3`, `true`, `0xdeadbeef`.
std::string laneText(const Type& scalar, std::uint64_t bits);

/// The value of a Constant, or the default of a SpecConstant: `0.05`, `vec3(1.0, 0.5, 0.0)`, `vec3(0.0)`.
std::string constantText(const Module& module, ValueId constant);

} // namespace phiscope::ir
