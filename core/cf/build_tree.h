#pragma once

#include "core/base/diagnostic.h"
#include "core/cf/tree.h"

namespace phiscope::spirv {
class Module;
}
namespace phiscope::trace {
class Recorder;
}

namespace phiscope::cf {

/// Adds a function's tree. If none fits its merge instructions, one is made from its branches alone, and a warning
/// joins `diagnostics`. Throws Error for a block with no terminator, and for a branch to something that is no block.
void buildTree(const spirv::Module& module, spirv::FunctionId function, Tree& tree, trace::Recorder& recorder,
               std::vector<Diagnostic>& diagnostics);

} // namespace phiscope::cf
