#pragma once

#include "core/spirv/module.h"

namespace phiscope::spirv {

/// Assembles UTF-8 text, keeping its `%names`, numeric ids and line numbers. Throws Error with the line.
/// A `; Version: 1.3` comment sets the version. Without one it is the oldest at which the module is valid.
Module assemble(std::string_view text);

/// Whether the first thing after the comments is an instruction.
bool looksLikeAssembly(std::string_view text);

} // namespace phiscope::spirv
