#pragma once

#include <string>
#include <string_view>

namespace phiscope::source::c {

/// Spells out what C converts silently and GLSL does not: a number as a condition, a truth as a number, and a value
/// that is assigned, passed or returned as a narrower type. Casts become constructors, and globals start as zero.
/// It goes by tokens, and may wrap a value in its own type, for which glslang makes no code.
std::string spellConversions(std::string_view text);

} // namespace phiscope::source::c
