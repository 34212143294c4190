#pragma once

#include "core/gpu/reflect/declarations.h"
#include "core/gpu/reflect/interface.h"

namespace phiscope::gpu {

/// Adds the scalars and vectors of an input or output variable. Of built-ins, only a vertex's position, point size
/// and clip and cull distances are listed.
void readVaryings(const Declarations& declared, ir::ValueId variable, std::vector<Varying>& varyings);

/// Its own name without a compiler's prefix, or else its type's, or else its number.
std::string variableName(const spirv::Module& module, spirv::Id variable);

} // namespace phiscope::gpu
