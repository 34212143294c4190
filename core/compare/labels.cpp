#include "core/compare/labels.h"

#include <algorithm>
#include <filesystem>

namespace phiscope::compare {

std::array<std::string, 2> labelsFor(const std::string& firstPath, const std::string& secondPath) {
    const std::string first = std::filesystem::path(firstPath).lexically_normal();
    const std::string second = std::filesystem::path(secondPath).lexically_normal();
    if (first == second) {
        const std::string name = std::filesystem::path(first).filename();
        return {name + " (1)", name + " (2)"};
    }
    const auto alike = static_cast<std::size_t>(
        std::mismatch(first.rbegin(), first.rend(), second.rbegin(), second.rend()).first - first.rbegin());
    const auto endOf = [&](const std::string& path) {
        // From the start of the last part in which they differ.
        const std::size_t slash = alike < path.size() ? path.rfind('/', path.size() - alike - 1) : std::string::npos;
        return slash == std::string::npos ? path : path.substr(slash + 1);
    };
    return {endOf(first), endOf(second)};
}

} // namespace phiscope::compare
