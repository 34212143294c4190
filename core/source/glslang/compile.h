#pragma once

#include "core/source/job.h"

namespace phiscope::source {

/// Runs glslang in this process, with no limits. It is for `phiscope-glslang`, and for tests of trusted shaders.
Compiled compileInProcess(const Job& job);

} // namespace phiscope::source
