#pragma once

#include "core/ir/module.h"

namespace phiscope::ir {

/// Everything that is wrong with a module between two passes, a sentence each: the shape of its lists, its jumps,
/// its phis, its types, uses that their definition does not dominate, and what SPIR-V's universal rules (section 2.16)
/// forbid of images, pointers, narrow numbers, calls and variables.
std::vector<std::string> validate(const Module& module);

} // namespace phiscope::ir
