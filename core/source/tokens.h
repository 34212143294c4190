#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A rough reading of a shader's text, enough to tell what it is before a compiler sees it. All results point into the
// text, and leave comments out.

namespace phiscope::source {

using Tokens = std::vector<std::string_view>;

/// Words and single marks, without strings and preprocessor lines.
Tokens tokensOf(std::string_view text);

/// The same with the preprocessor lines.
Tokens tokensWithDirectives(std::string_view text);

bool isWord(std::string_view token);

/// Whether these stand in a row somewhere. An empty one matches any token.
bool hasRun(std::span<const std::string_view> tokens, std::initializer_list<std::string_view> run);

bool hasAny(std::span<const std::string_view> tokens, std::initializer_list<std::string_view> wanted);

/// The names of the functions that have a body, in order.
std::vector<std::string_view> functionsIn(std::span<const std::string_view> tokens);

/// A line that starts with `#`.
struct Directive {
    /// From the `#` to the end of the line.
    std::string_view line;
    /// Those after the `#`.
    Tokens tokens;

    /// Empty past the end.
    std::string_view operator[](std::size_t index) const { return index < tokens.size() ? tokens[index] : ""; }
};

std::vector<Directive> directivesIn(std::string_view text);

/// The first whose tokens start with these.
std::optional<Directive> findDirective(std::string_view text, std::initializer_list<std::string_view> start);

/// Counted from 1.
std::uint32_t lineNumberOf(std::string_view part, std::string_view text);

std::string lowerCase(std::string_view text);

/// A change to a text. Neither side holds a line end, so that every line keeps its number.
struct Replacement {
    /// A part of the text.
    std::string_view old;
    std::string fresh;
};

/// One that starts inside an earlier one is left out.
std::string withReplacements(std::string_view text, std::vector<Replacement> replacements);

} // namespace phiscope::source
