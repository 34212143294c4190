#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace phiscope::source::tac {

struct Token {
    enum class Kind : std::uint8_t {
        Word,
        Number,
        /// An operator or a bracket, or any other character.
        Mark,
        /// A `;` or the end of a line.
        Break,
        End,
    };

    Kind kind = Kind::End;
    /// As it was typed.
    std::string_view text;
    /// The ASCII spelling of a mark: `<=` for `≤`. Empty for other kinds.
    std::string_view mark;
    std::uint32_t line = 1;
};

/// Without comments. The last is always an `End`. A comment that is never closed becomes the mark `/*`.
std::vector<Token> tokenize(std::string_view text);

} // namespace phiscope::source::tac
