#pragma once

#include "core/ir/module.h"

namespace phiscope::compare {

/// By side, a number for each function.
using FunctionKeys = std::array<std::vector<std::uint32_t>, 2>;

/// Counterparts get one number: entry points by stage and name or else by stage, and the others by name or else by
/// order.
FunctionKeys pairFunctions(const std::array<ir::Module, 2>& modules);

} // namespace phiscope::compare
