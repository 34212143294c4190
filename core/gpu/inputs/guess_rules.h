#pragma once

#include "core/gpu/job/format.h"

#include <string_view>

namespace phiscope::gpu {

/// What a name is taken to mean.
struct GuessRule {
    enum class Applies : std::uint8_t { Real, RealScalar, RealVector, Integer, Any };

    /// Where a value comes from when it is not fixed.
    enum class Source : std::uint8_t {
        Fixed,
        Time,
        Frame,
        Resolution,
        InverseResolution,
        Width,
        Height,
        Aspect,
        Centre,
        ElementCount,
        LightPosition,
        LightDirection,
        LightColour,
        /// The value, divided by the same again for each array element.
        Decaying,
    };

    /// See Name::matches. It is tried on the field's own name.
    std::string_view pattern;
    Applies applies{};
    std::string_view meaning;
    Texel value{};
    double minimum = 0;
    double maximum = 1;
    Source source = Source::Fixed;
    /// Tried on the whole path, with the block's name.
    std::string_view context;
};

/// The pattern of the block in which glslang gathers OpenGL's uniforms.
constexpr std::string_view looseUniforms = "defaultuniformblock";

/// The first that fits wins.
std::span<const GuessRule> guessRules();

} // namespace phiscope::gpu
