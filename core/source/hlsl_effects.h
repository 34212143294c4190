#pragma once

#include <string>
#include <string_view>

// Direct3D's effects (.fx) put techniques and render states around their HLSL, and glslang reads neither.

namespace phiscope::source {

/// The text with those blanked, and FXC's `unsigned int` respelled. Each line keeps its number.
std::string asPlainHlsl(std::string_view text);

/// The function that the first technique to have this stage compiles for it. Empty if there is none.
std::string_view entryPointOfEffect(std::string_view text, std::string_view stage);

} // namespace phiscope::source
