#pragma once

#include "app/files/shader_file.h"
#include "core/blame/chain.h"

// Reading the modules of a chain, in any input form.

namespace phiscope::app {

/// A file that gave no module makes a link that says why.
blame::Link linkOf(const ShaderFile& file);

/// For blame::StepOptions. Source text is compiled with these options.
blame::ReadOutput outputReader(source::CompileOptions options);

} // namespace phiscope::app
