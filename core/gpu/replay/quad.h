#pragma once

#include "core/gpu/plan/plan.h"

namespace phiscope::gpu {

/// One invocation of a run: a pixel, a global invocation id, or in `x` a vertex index.
struct Pick {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t z = 0;

    bool operator==(const Pick&) const = default;
};

/// What the device gave two rows of two fragments, the helpers among them included.
struct Quad {
    using Lanes = std::array<Texel, 4>;

    struct Input {
        Varying varying;
        Lanes lanes{};
    };

    std::vector<Input> inputs;
    Lanes fragCoord{};
    bool frontFacing = true;
    /// The one that was asked for. Its numbers are exact; the others' are found from derivatives, and may be off by
    /// a rounding.
    std::uint32_t lane = 0;
    /// Those that no triangle covers, where that is known.
    std::array<bool, 4> helpers{};
};

/// The quad of the nearest fragment at a pixel, or none if nothing is drawn there. Throws CannotRun.
std::optional<Quad> recordQuad(const Runner& runner, const Plan& plan, const Shader& shader, Pick pixel);

} // namespace phiscope::gpu
