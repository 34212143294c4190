#include "core/gpu/job/admission.h"

#include "core/spirv/validate.h"

namespace phiscope::gpu {

void requireVulkanValid(const spirv::Module& module) {
    // It takes every version of SPIR-V. What an older device lacks is checked against that device.
    constexpr std::string_view environment = "vulkan1.3";
    const std::optional<Diagnostic> fault =
        module.problems().empty() ? spirv::validate(module, environment) : module.problems().front();
    if (fault) {
        throw InvalidModule("not valid for Vulkan: " + fault->message.substr(0, fault->message.find('\n')));
    }
}

} // namespace phiscope::gpu
