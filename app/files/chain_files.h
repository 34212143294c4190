#pragma once

#include "app/files/shader_file.h"
#include "core/blame/chain.h"

// Reading the modules of a chain, in any input form.

namespace phiscope::app {

/// The shaders and projects in a folder and below it, told by their endings and sorted by their paths.
std::vector<std::string> shadersInFolder(const std::string& path);

/// With its ids as numbers, as a finding names them.
std::string assemblyOf(const spirv::Module& module);

/// A file that gave no module makes a link that says why.
blame::Link linkOf(const ShaderFile& file);

/// For blame::StepOptions. Source text is compiled with these options.
blame::ReadOutput outputReader(source::CompileOptions options);

} // namespace phiscope::app
