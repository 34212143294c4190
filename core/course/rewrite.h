#pragma once

#include "core/course/program.h"

namespace phiscope::course {

/// The module with each program in place of the function that it was read from, so that what an algorithm left can be
/// run. Each name, or its register, becomes a variable. The result has no merge instructions: the translator takes it,
/// and a driver only what is emitted from that.
spirv::Module rewritten(const spirv::Module& module, std::span<const Program* const> programs);

} // namespace phiscope::course
