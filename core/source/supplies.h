#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// What old GLSL and the hosts of shaders declare, so that the shaders do not.

namespace phiscope::source {

struct Supply {
    enum class Host : std::uint8_t {
        OpenGl,
        Shadertoy,
        ThreeJs,
        /// Only for a shader that includes some of three.js.
        ThreeJsChunk,
    };

    Host host{};
    /// Empty for every stage.
    std::string_view stage;
    std::string_view name;
    /// With `@` for the name.
    std::string_view declaration;
};

/// In the order of declaring, in which each needs only those above it. Macros may need any.
std::span<const Supply> supplies();

} // namespace phiscope::source
