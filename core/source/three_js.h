#pragma once

#include <optional>
#include <string_view>

// A three.js shader names parts of the library's own shaders, as in `#include <colorspace_fragment>`.

namespace phiscope::source {

/// Whether an include has the form of such a chunk: one word with no extension.
bool namesChunk(std::string_view include);

/// What a chunk that every material runs does, on one line. None for the others, which either depend on a
/// material's settings or only declare things that can be supplied.
std::optional<std::string_view> codeOfChunk(std::string_view chunk);

} // namespace phiscope::source
