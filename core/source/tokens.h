#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

// A rough reading of a shader's text, enough to tell what it is before a compiler sees it.

namespace phiscope::source {

using Tokens = std::vector<std::string_view>;

/// Words and single marks, without comments, strings and preprocessor lines.
Tokens tokensOf(std::string_view text);

/// Whether these stand in a row somewhere. An empty one matches any token.
bool hasRun(std::span<const std::string_view> tokens, std::initializer_list<std::string_view> run);

/// The names of the functions that have a body, in order.
std::vector<std::string_view> functionsIn(std::span<const std::string_view> tokens);

} // namespace phiscope::source
