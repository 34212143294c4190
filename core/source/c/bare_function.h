#pragma once

#include "core/source/child.h"

// Functions in C's style with no shader around them, as docs/inputs.md describes. They are respelled as GLSL, line
// for line, and get a `main` that calls one of them: see `spirv::ProgramKind::BareFunction`.

namespace phiscope::source {

/// It does not throw over bad input. The options' entry point names the function to run.
Compiled compileBareFunction(std::string_view text, const std::string& fileName, const CompileOptions& options = {},
                             const Compiler& compiler = ChildCompiler());

/// Whether a file's name says that it is C, and it holds no shader.
bool isBareFunctionFile(std::string_view text, std::string_view fileName);

/// Whether a text that is no shader defines a function as C does.
bool looksLikeBareFunction(std::string_view text);

/// The GLSL for such a job. Throws Error.
std::string glslOfBareFunction(const Job& job, std::vector<Diagnostic>& warnings);

} // namespace phiscope::source
