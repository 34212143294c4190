#pragma once

#include "core/gpu/inputs/inputs.h"

namespace phiscope::gpu {

enum class Pattern : std::uint8_t { Chart, Bumps, Grey, Noise, Sky, Depth, Positions, Normals };

/// `inGBuffer` says that another image holds positions, so that normals are the scene's and not a normal map.
Pattern guessPattern(const Resource& resource, bool inGBuffer);
std::string_view patternName(Pattern pattern);

/// An image that fits the resource, holding `picture` or else the pattern. `frame` is the size of images that are
/// addressed by pixel, and `variant` makes the images of one shader differ.
Image makeImage(const Resource& resource, Pattern pattern, const Picture* picture, std::optional<Extent> frame,
                std::uint32_t variant);

/// `sampler2DArray`, `uimage3D`.
std::string imageTypeName(const ResourceKey& key);

} // namespace phiscope::gpu
