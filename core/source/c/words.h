#pragma once

#include "core/base/diagnostic.h"

#include <vector>

namespace phiscope::source::c {

/// C's types, literals and library functions in GLSL's spelling, and its names out of the way of GLSL's keywords.
/// Throws Error for what has no counterpart, such as `goto`.
std::string respellWords(std::string_view text, std::vector<Diagnostic>& warnings);

/// Whether a word of C or GLSL is a type or starts one.
bool startsType(std::string_view word);

/// With the prefix that is taken off again in the results.
std::string freedName(std::string_view name);

} // namespace phiscope::source::c
