#pragma once

#include "core/ir/module.h"

namespace phiscope::ir {

/// Everything that is wrong with a module between two passes, a sentence each: the shape of its lists, its jumps,
/// its phis, its types, and uses that their definition does not dominate.
std::vector<std::string> validate(const Module& module);

} // namespace phiscope::ir
