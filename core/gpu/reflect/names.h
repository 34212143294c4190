#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace phiscope::gpu {

/// An identifier cut into lower-case words: `in.var.worldPos0` is "in var world pos".
class Name {
public:
    explicit Name(std::string_view identifier);

    /// A pattern is groups apart by spaces, all of which must match, and a group is words apart by `|`.
    /// A word of five letters or more matches anywhere, and a shorter one only whole or with a plural s.
    [[nodiscard]] bool matches(std::string_view pattern) const;

    [[nodiscard]] const std::vector<std::string>& words() const { return words_; }

private:
    [[nodiscard]] bool has(std::string_view word) const;

    std::vector<std::string> words_;
    std::string joined_;
};

} // namespace phiscope::gpu
