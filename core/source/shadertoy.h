#pragma once

#include <string>
#include <string_view>

// Shadertoy's shaders have a `mainImage` and use uniforms that they do not declare. The site supplies the rest.

namespace phiscope::source {

bool looksLikeShadertoy(std::string_view text);

/// Declares those of the site's inputs that the text may use and does not declare itself.
std::string shadertoyInputs(std::string_view text);

/// The `main` that calls `mainImage`, and the name of the file that it seems to be included from.
extern const std::string_view shadertoyMain;
inline constexpr std::string_view shadertoyMainName = "Shadertoy main";

} // namespace phiscope::source
