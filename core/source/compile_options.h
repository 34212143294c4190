#pragma once

#include <string>
#include <vector>

namespace phiscope::source {

/// What a compiler would be told on its command line about GLSL or HLSL.
struct CompileOptions {
    /// `frag`, `fragment`, `ps` or the like. Empty leaves it to the text and the file's name.
    std::string stage;
    /// Searched in order, after the folder of the file that includes.
    std::vector<std::string> includeFolders;
    /// `NAME=VALUE`, or `NAME`, which is 1.
    std::vector<std::string> defines;
    /// The function where HLSL starts, or the bare function to run. Empty means a guess.
    std::string entryPoint;

    bool operator==(const CompileOptions&) const = default;
};

} // namespace phiscope::source
