#pragma once

#include "core/eval/code.h"

namespace phiscope::eval {

/// A loop over lanes that gives what `evaluate` gives for each. Null for an instruction that has none: those with
/// floats of another width than 32, and most of those that look across the components of a vector.
Step::Kernel kernelFor(const Program& program, ir::ValueId instruction);

} // namespace phiscope::eval
