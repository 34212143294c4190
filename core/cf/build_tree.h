#pragma once

#include "core/cf/tree.h"

namespace phiscope::spirv {
class Module;
}
namespace phiscope::trace {
class Recorder;
}

namespace phiscope::cf {

/// Adds a function's tree. Throws Error for control flow that is not structured; what was built until then stays.
void buildTree(const spirv::Module& module, spirv::FunctionId function, Tree& tree, trace::Recorder& recorder);

} // namespace phiscope::cf
