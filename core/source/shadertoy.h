#pragma once

#include "core/source/child.h"
#include "core/source/includes.h"

// Shadertoy's shaders have a `mainImage` and use uniforms that they do not declare. The site supplies the rest.

namespace phiscope::source {

bool looksLikeShadertoy(std::string_view text);

/// The `main` that calls `mainImage`, and the name of the file that it seems to be included from.
extern const std::string_view shadertoyMain;
inline constexpr std::string_view shadertoyMainName = "Shadertoy main";

/// Has the job's text follow a Common tab.
void addCommonTab(Job& job, IncludedFile tab);

/// Compiles it after the Common tab that lies beside it, if one does and the shader does not include it.
Compiled compileWithCommonTab(const Job& job, const IncludeReader& read, const Compiler& compiler);

/// Whether it is the JSON in which the site exports a shader.
bool looksLikeShadertoyExport(std::string_view text);

/// Compiles one pass of an export: that which `options.entryPoint` names, or else Image. Each tab is a source file of
/// the module. Throws Error for JSON that is damaged or lacks the pass.
Compiled compileShadertoyExport(std::string_view json, const CompileOptions& options = {},
                                const Compiler& compiler = ChildCompiler());

} // namespace phiscope::source
