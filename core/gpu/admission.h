#pragma once

#include "core/spirv/module.h"

namespace phiscope::gpu {

/// Throws CannotRun unless the module is valid for Vulkan.
void requireVulkanValid(const spirv::Module& module);

} // namespace phiscope::gpu
