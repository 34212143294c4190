#pragma once

#include "core/source/child.h"
#include "core/source/includes.h"
#include "core/source/stage.h"

namespace phiscope::source {

/// Throws Error for a stage that does not exist, or a define that is no macro.
void checkOptions(const CompileOptions& options);

/// Compiles UTF-8 GLSL to unoptimised SPIR-V 1.5 that keeps its names, its lines and its text.
/// The stage comes from the options, or else as stage.h tells. OpenGL's loose uniforms are gathered in a block, and
/// missing locations and bindings are assigned. For WebGL, old GLSL and Shadertoy, see dialect.h.
Compiled compileGlsl(std::string_view text, const std::string& fileName, const IncludeReader& readInclude = {},
                     const CompileOptions& options = {}, const Compiler& compiler = ChildCompiler());

/// Whether a file's name or text says that it is GLSL.
bool looksLikeGlsl(std::string_view text, std::string_view fileName);

/// For GLSL that has no file name, and so is a fragment shader unless it shows otherwise. Empty if it states its stage.
std::string guessStage(std::string_view text);

/// The same for HLSL, through glslang's front end for it. The stage may also come from a name like `a.ps.hlsl` or from
/// the semantics in the text, and the entry point is guessed: see hlsl_entry.h. The last diagnostic says that this is
/// not DXC.
Compiled compileHlsl(std::string_view text, const std::string& fileName, const IncludeReader& readInclude = {},
                     const CompileOptions& options = {}, const Compiler& compiler = ChildCompiler());

/// Whether a file's name or text says that it is HLSL. This goes before `looksLikeGlsl`.
bool looksLikeHlsl(std::string_view text, std::string_view fileName);

} // namespace phiscope::source
