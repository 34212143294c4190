#pragma once

#include "core/ir/module.h"

namespace phiscope::compare {

/// Picks one of two ways to write the same thing, where compilers differ:
/// - a load of `lights[i].w` from constant memory is a lane of a load of `lights[i]`;
/// - an fma that is not exact is a product and a sum, as which a driver may compute it.
ir::Module inNormalForm(ir::Module module);

} // namespace phiscope::compare
