#pragma once

#include "core/ir/module.h"

namespace phiscope::compare {

/// One compiler loads `lights[i].w` alone, and another takes it from a load of `lights[i]`. This gives the second form
/// wherever the memory is constant and an index is not.
ir::Module withWholeVectorLoads(ir::Module module);

} // namespace phiscope::compare
