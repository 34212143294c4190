#pragma once

#include "core/spirv/module.h"

#include <memory>

namespace phiscope::bench {

/// A family of modules on which a careless algorithm goes quadratic or overflows the stack.
struct Shape {
    const char* name;
    /// The larger of the two sizes that it is measured at. The smaller is a quarter of it.
    int size;
    std::shared_ptr<const spirv::Module> (*make)(int size);
};

std::span<const Shape> hardShapes();
/// Those that are hard only for `sccp`, `licm`, `unroll` and `flatten`.
std::span<const Shape> optimiserShapes();

} // namespace phiscope::bench
