#pragma once

#include "core/source/glslang/attempt.h"
#include "core/spirv/initial_values.h"

namespace phiscope::source {

/// The values of the uniforms whose initializers an attempt ignored, as its log says. It takes those warnings out of
/// the log for each value that it finds.
spirv::InitialValues recoverInitializers(const Attempt& attempt, std::string& log);

} // namespace phiscope::source
