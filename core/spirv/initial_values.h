#pragma once

#include "core/spirv/module.h"

#include <map>
#include <string>
#include <vector>

// OpenGL's uniforms can have initializers, and Vulkan's cannot. So their values go along as remarks, in
// OpModuleProcessed, where they outlast saving the module and change nothing of its meaning.

namespace phiscope::spirv {

/// By the path of a scalar, a vector or a matrix (`lights[2].colour`), its numbers, column by column.
using InitialValues = std::map<std::string, std::vector<double>>;

/// The text of the remark for one.
std::string initialValueRemark(const InitialValues::value_type& value);

InitialValues initialValuesOf(const Module& module);

} // namespace phiscope::spirv
