#pragma once

#include "core/ir/module.h"

namespace phiscope::ir {

/// A path with one more step: `light` and a member give `light.color`, an element `light[2]`, a lane `light.x`.
std::string partPath(const Module& module, std::string_view path, TypeId whole, std::uint32_t index);

/// The path of each leaf of a type: `m[0]`, `m[1]`.
std::vector<std::string> leafPaths(const Module& module, std::string_view path, TypeId type);

} // namespace phiscope::ir
