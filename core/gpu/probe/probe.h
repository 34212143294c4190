#pragma once

#include "core/gpu/verdict/builds.h"

// Recording something of a fragment shader's run at every pixel.

namespace phiscope::gpu {

struct Probe {
    enum class Kind : std::uint8_t {
        /// The last that `value` held.
        Value,
        /// The edge that the phi `value` last came through.
        Edge,
        /// How often `loop` went round, the last time that it ran.
        Trips,
    };

    Kind kind = Kind::Value;
    ir::ValueId value;
    ir::NodeId loop;

    bool operator==(const Probe&) const = default;
};

struct Sample {
    enum class State : std::uint8_t { NotDrawn, NotReached, Reached };

    State state = State::NotDrawn;
    Texel value{};
};

struct Samples {
    Extent size;
    Scalar scalar;
    std::uint32_t components = 1;
    /// If there are any, a value is an index into these.
    std::vector<std::string> categories;
    std::vector<Sample> pixels;
};

/// Whether it is a scalar or a vector of numbers or booleans.
bool hasPicture(const ir::Module& module, ir::ValueId value);

/// The innermost loop that is or holds a node, passing over those that translation made to run once.
ir::NodeId realLoopAround(const ir::Module& module, ir::NodeId node);

/// `build` must come from `module`. Throws CannotRun, also for what is not a scalar or a vector.
Samples runProbe(const Runner& runner, const Plan& plan, const ir::Module& module, const Build& build,
                 const Probe& probe);

} // namespace phiscope::gpu
