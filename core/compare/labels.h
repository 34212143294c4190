#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

namespace phiscope::compare {

/// The shortest ends of two paths that tell them apart: `old/a.spv` and `new/a.spv`, or just the names where those
/// differ. One file compared with itself is numbered.
std::array<std::string, 2> labelsFor(const std::string& firstPath, const std::string& secondPath);

/// The same for any number of paths.
std::vector<std::string> labelsFor(std::span<const std::string> paths);

} // namespace phiscope::compare
