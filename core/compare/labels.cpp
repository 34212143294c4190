#include "core/compare/labels.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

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

std::vector<std::string> labelsFor(std::span<const std::string> paths) {
    std::vector<std::string> labels;
    std::map<std::string, std::size_t> lastOfName;
    for (const std::string& path : paths) {
        const std::size_t at = labels.size();
        const auto [namesake, isNew] =
            lastOfName.try_emplace(labels.emplace_back(std::filesystem::path(path).filename()), at);
        if (isNew) {
            continue;
        }
        const std::size_t earlier = std::exchange(namesake->second, at);
        const auto [itsLabel, ownLabel] = labelsFor(paths[earlier], path);
        labels[at] = ownLabel;
        if (itsLabel.size() > labels[earlier].size()) {
            labels[earlier] = itsLabel;
        }
    }
    return labels;
}

} // namespace phiscope::compare
