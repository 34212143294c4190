#pragma once

#include "core/gpu/job/format.h"

namespace phiscope::gpu {

using Colour = std::array<std::uint8_t, 4>;

/// RGBA, rows from the top. Where nothing was drawn it is transparent.
struct Picture {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<Colour> pixels;

    bool operator==(const Picture&) const = default;
};

} // namespace phiscope::gpu
