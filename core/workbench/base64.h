#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace phiscope::workbench {

std::string toBase64(std::span<const std::byte> bytes);
/// None if the text has a letter that is no part of it.
std::optional<std::string> fromBase64(std::string_view text);

} // namespace phiscope::workbench
