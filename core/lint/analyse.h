#pragma once

#include "core/ir/module.h"
#include "core/lint/finding.h"

namespace phiscope::lint {

/// Barriers and derivatives under divergent control flow, and descriptors that lack NonUniform. It sees the most in IR
/// whose calls are inlined and whose variables are values.
std::vector<Finding> analyse(const ir::Module& module);

} // namespace phiscope::lint
