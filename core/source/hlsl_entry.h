#pragma once

#include <string>
#include <string_view>

// HLSL leaves its stage and its entry point to the compiler's command line, so here they are read from the text.

namespace phiscope::source {

/// Whether it has HLSL's vector types and none of GLSL's.
bool usesHlslTypes(std::string_view text);

/// `compute`, `geometry`, `fragment` or `vertex`, by the entry point's name, or else by the attributes and semantics in
/// use. Empty if none tells.
std::string_view guessHlslStage(std::string_view text, std::string_view entryPoint = {});

/// `main`, or else a function named for the stage (`PSMain`, `main_vs`, `frag`), or else the last that is defined.
std::string guessHlslEntryPoint(std::string_view text, std::string_view stage);

} // namespace phiscope::source
