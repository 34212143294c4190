#pragma once

#include "core/base/diagnostic.h"
#include "core/source/compile_options.h"

#include <functional>
#include <optional>
#include <vector>

namespace phiscope::source {

/// Gives the UTF-8 text of an included file, by its absolute path or that from the shader's folder, or nothing if it
/// cannot be read.
using IncludeReader = std::function<std::optional<std::string>(const std::string& path)>;

struct Compiled {
    /// Empty if there was an error.
    std::vector<spirv::Word> words;
    std::vector<Diagnostic> diagnostics;
};

/// The full name of each stage.
std::vector<std::string_view> stageNames();
/// `fragment` for `frag` or `ps`. Empty if no stage goes by that name.
std::string_view fullStageName(std::string_view name);

/// Throws Error for a stage that does not exist, or a define that is no macro.
void checkOptions(const CompileOptions& options);

/// Compiles UTF-8 GLSL to unoptimised SPIR-V 1.5 that keeps its names, its lines and its text.
/// The stage comes from the options, from `#pragma shader_stage(fragment)`, or from a name like `a.frag.glsl`.
/// OpenGL's loose uniforms are gathered in a block, and missing locations and bindings are assigned.
/// A Shadertoy shader is completed: see shadertoy.h.
Compiled compileGlsl(std::string_view text, const std::string& fileName, const IncludeReader& readInclude = {},
                     const CompileOptions& options = {});

/// Whether a file's name or text says that it is GLSL.
bool looksLikeGlsl(std::string_view text, std::string_view fileName);

/// For GLSL that has no file name: `comp`, `vert` or else `frag`. Empty if it names its stage itself.
std::string guessStage(std::string_view text);

/// The same for HLSL, through glslang's front end for it. The stage may also come from a name like `a.ps.hlsl` or from
/// the semantics in the text, and the entry point is guessed: see hlsl_entry.h. The last diagnostic says that this is
/// not DXC.
Compiled compileHlsl(std::string_view text, const std::string& fileName, const IncludeReader& readInclude = {},
                     const CompileOptions& options = {});

/// Whether a file's name or text says that it is HLSL. This goes before `looksLikeGlsl`.
bool looksLikeHlsl(std::string_view text, std::string_view fileName);

} // namespace phiscope::source
