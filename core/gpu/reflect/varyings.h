#pragma once

#include "core/gpu/reflect/interface.h"
#include "core/spirv/module.h"

namespace phiscope::gpu {

/// Adds the scalars and vectors of an input or output variable. Of built-ins, only a vertex's position, point size
/// and clip and cull distances are listed.
void readVaryings(const spirv::Module& module, spirv::Id variable, std::vector<Varying>& varyings);

/// Its own name without a compiler's prefix, or else its type's, or else its number.
std::string variableName(const spirv::Module& module, spirv::Id variable);

} // namespace phiscope::gpu
