#pragma once

#include "core/gpu/job/job.h"
#include "core/spirv/module.h"

namespace phiscope::gpu {

class InvalidModule : public CannotRun {
public:
    using CannotRun::CannotRun;
};

/// Throws InvalidModule unless the module is valid for Vulkan.
void requireVulkanValid(const spirv::Module& module);

} // namespace phiscope::gpu
