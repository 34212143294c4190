#pragma once

#include "core/lint/spread.h"

namespace phiscope::lint {

/// The invocations that must agree.
enum class Group : std::uint8_t { Quad, Subgroup, Workgroup };

/// By the index of a function's node, the first entry point that reaches it, or null.
std::vector<const ir::EntryPoint*> entryPointsByFunction(const ir::Module& module);

/// The built-in that a load reads, or a part of which.
std::optional<spv::BuiltIn> builtInOf(const ir::Module& module, ir::ValueId load);

/// What is known to differ within a group. Unlike a compiler, it takes what it cannot see into for uniform, since a
/// correct shader must get no finding.
Spread divergenceIn(const ir::Module& module, Group group);

} // namespace phiscope::lint
