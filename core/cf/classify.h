#pragma once

#include "core/cf/tree.h"

namespace phiscope::spirv {
class Module;
}

namespace phiscope::cf {

/// Finds the construct that a branch leaves by climbing from its list, and fills in `kind`, `construct` and `isTail`.
/// `targetCase` is the case that starts at its target, if one does.
/// Throws Error, with the chain that was climbed, if the branch fits nothing.
void classifyExit(const spirv::Module& module, const Tree& tree, NodeId targetCase, Branch& branch);

/// Does the same for a terminator with no target.
void classifyEnd(const spirv::Module& module, const Tree& tree, Branch& branch);

} // namespace phiscope::cf
