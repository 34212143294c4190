#pragma once

#include "core/gpu/job/job.h"

#include <spirv/unified1/spirv.hpp11>
#include <vulkan/vulkan_raii.hpp>

#include <map>

namespace phiscope::gpu::vulkan {

/// Everything that a device can do for a shader, as a chain that enables it all. The chain points into this object.
class Features {
public:
    explicit Features(const vk::raii::PhysicalDevice& device);
    Features(const Features&) = delete;
    Features& operator=(const Features&) = delete;

    [[nodiscard]] const vk::PhysicalDeviceFeatures2& chain() const { return head_; }
    [[nodiscard]] std::vector<const char*> extensionNames() const;
    [[nodiscard]] bool hasExtension(std::string_view name) const { return extensions_.contains(name); }
    [[nodiscard]] bool hasAddresses() const { return v12_.bufferDeviceAddress != 0; }
    [[nodiscard]] const vk::PhysicalDeviceLimits& limits() const { return properties_.properties.limits; }

    /// Throws CannotRun unless the module is valid for Vulkan and asks for nothing that the device lacks.
    void admit(const Program& program) const;

private:
    /// Every feature struct is this header and a row of flags, so one type serves those newer than our headers too.
    struct FeatureRow {
        std::int32_t type = 0;
        void* next = nullptr;
        std::array<vk::Bool32, 16> flags{};
    };

    [[nodiscard]] std::optional<bool> coreSupports(spv::Capability capability) const;
    [[nodiscard]] std::optional<bool> extensionSupports(spv::Capability capability) const;

    vk::PhysicalDeviceProperties2 properties_;
    vk::PhysicalDeviceVulkan11Properties properties11_;
    vk::PhysicalDeviceVulkan12Properties properties12_;
    vk::PhysicalDeviceFeatures2 head_;
    vk::PhysicalDeviceVulkan11Features v11_;
    vk::PhysicalDeviceVulkan12Features v12_;
    vk::PhysicalDeviceVulkan13Features v13_;
    std::map<std::string_view, FeatureRow> extensions_;
};

} // namespace phiscope::gpu::vulkan
