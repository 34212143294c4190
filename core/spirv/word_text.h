#pragma once

#include "core/spirv/module.h"

#include <optional>

namespace phiscope::spirv {

/// Reads a binary that is spelled as text: an array of words or bytes in C or a language like it, bare hex, or the
/// output of xxd, hexdump or od. SPIR-V's magic number tells where it starts and how it is laid out.
/// Gives nothing if the text has no such start. Throws Error, with the text's line, if what follows cannot be read.
std::optional<Module> readWordText(std::string_view text);

} // namespace phiscope::spirv
