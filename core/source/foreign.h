#pragma once

#include <optional>
#include <string_view>

// Shaders in forms that phiscope does not read. Each explanation says what the file is and how to get SPIR-V from it.

namespace phiscope::source {

/// For what the bytes show before they are decoded.
std::optional<std::string_view> explainForeignBinary(std::string_view bytes);

std::optional<std::string_view> explainForeignText(std::string_view text, std::string_view fileName);

} // namespace phiscope::source
