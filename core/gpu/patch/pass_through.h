#pragma once

#include "core/gpu/reflect/interface.h"

namespace phiscope::gpu {

/// Hands attribute 0 on as the position, and attribute `attributes[i]` as the fragment shader's input `i`.
/// Attributes have four components of 32 bits.
Program vertexStageFor(std::span<const Varying> fragmentInputs, std::span<const std::uint32_t> attributes);

/// Writes the vertex shader's output `i`, which must hold 32-bit floats, to attachment `i`.
Program fragmentStageFor(std::span<const Varying> vertexOutputs);

} // namespace phiscope::gpu
