#include "core/gpu/admission.h"

#include "core/gpu/job.h"
#include "core/spirv/validate.h"

namespace phiscope::gpu {

void requireVulkanValid(const spirv::Module& module) {
    // Vulkan 1.2 is the oldest that we run on, and it takes everything up to SPIR-V 1.5.
    const std::string environment = spirv::vulkanEnvironment(std::max(module.version(), spirv::Version{1, 5}));
    const std::optional<Diagnostic> fault =
        module.problems().empty() ? spirv::validate(module, environment) : module.problems().front();
    if (fault) {
        throw CannotRun("not valid for Vulkan: " + fault->message.substr(0, fault->message.find('\n')));
    }
}

} // namespace phiscope::gpu
