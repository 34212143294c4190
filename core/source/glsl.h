#pragma once

#include "core/diagnostic.h"

#include <functional>
#include <optional>
#include <vector>

namespace phiscope::source {

/// Gives the UTF-8 text of an included file, by its path from the shader's folder, or nothing if it cannot be read.
using IncludeReader = std::function<std::optional<std::string>(const std::string& path)>;

struct Compiled {
    /// Empty if there was an error.
    std::vector<spirv::Word> words;
    std::vector<Diagnostic> diagnostics;
};

/// Compiles UTF-8 GLSL to unoptimised SPIR-V 1.5 that keeps its names, its lines and its text.
/// The stage comes from `#pragma shader_stage(fragment)`, or else from a name like `a.frag` or `a.frag.glsl`.
/// OpenGL's loose uniforms are gathered in a block, and missing locations and bindings are assigned.
Compiled compileGlsl(std::string_view text, const std::string& fileName, const IncludeReader& readInclude = {});

/// Whether a file's name or text says that it is GLSL.
bool looksLikeGlsl(std::string_view text, std::string_view fileName);

/// The same for HLSL, through glslang's front end for it. The stage may also come from a name like `a.ps.hlsl` or from
/// the semantics in the text, and the entry point is guessed: see hlsl_entry.h.
Compiled compileHlsl(std::string_view text, const std::string& fileName, const IncludeReader& readInclude = {});

/// Whether a file's name or text says that it is HLSL. This goes before `looksLikeGlsl`.
bool looksLikeHlsl(std::string_view text, std::string_view fileName);

} // namespace phiscope::source
