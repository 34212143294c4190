#include "core/gpu/reflect/names.h"

#include <algorithm>

namespace phiscope::gpu {
namespace {

bool isUpper(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

bool isLower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

std::string_view takeUntil(std::string_view& text, char separator) {
    const std::string_view part = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return part;
}

} // namespace

Name::Name(std::string_view identifier) {
    char previous = ' ';
    for (std::size_t at = 0; at < identifier.size(); previous = identifier[at++]) {
        const char letter = identifier[at];
        if (!isUpper(letter) && !isLower(letter)) {
            continue;
        }
        const bool lowerFollows = at + 1 < identifier.size() && isLower(identifier[at + 1]);
        const bool continues =
            isLower(letter) ? isLower(previous) || isUpper(previous) : isUpper(previous) && !lowerFollows;
        if (!continues) {
            words_.emplace_back();
        }
        joined_ += isUpper(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
        words_.back() += joined_.back();
    }
}

bool Name::matches(std::string_view pattern) const {
    while (!pattern.empty()) {
        bool found = false;
        for (std::string_view group = takeUntil(pattern, ' '); !found && !group.empty();) {
            found = has(takeUntil(group, '|'));
        }
        if (!found) {
            return false;
        }
    }
    return true;
}

bool Name::has(std::string_view word) const {
    if (word.size() >= 5) {
        return joined_.find(word) != std::string::npos;
    }
    return std::ranges::any_of(words_, [&](std::string_view own) {
        return own == word || (own.size() == word.size() + 1 && own.starts_with(word) && own.back() == 's');
    });
}

} // namespace phiscope::gpu
