#pragma once

#include "core/gpu/replay/raster.h"

// A few invocations of a draw that stand for all, where the interpreter has no time for the whole.

namespace phiscope::gpu {

/// Tiles of a grid over the picture, in an order that stays spread out wherever a budget ends it.
Fragments sampleFragments(const Raster& raster, std::uint32_t waveSize);

std::vector<eval::Varyings> sampleVertices(const Plan& plan, const Shader& shader);

} // namespace phiscope::gpu
