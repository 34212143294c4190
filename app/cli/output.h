#pragma once

#include <string>
#include <string_view>

namespace phiscope::cli {

/// Writes a file whole or not at all. A path of `-` is standard output. Throws Error.
void writeOutput(const std::string& path, std::string_view bytes);

/// To standard error.
void printMessages(std::string_view text);

} // namespace phiscope::cli
