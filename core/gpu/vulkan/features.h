#pragma once

#include "core/gpu/job/job.h"
#include "core/gpu/reflect/demands.h"

#include <spirv/unified1/spirv.hpp11>
#include <vulkan/vulkan_raii.hpp>

#include <map>

namespace phiscope::gpu::vulkan {

/// Everything that a device can do for a shader, as a chain that enables it all. The chain points into this object.
class Features {
public:
    /// Robust access makes an access past the end of a buffer or an image give the same in every build of a shader,
    /// at a cost in machine code.
    Features(const vk::raii::PhysicalDevice& device, bool robustAccess);
    Features(const Features&) = delete;
    Features& operator=(const Features&) = delete;

    [[nodiscard]] const vk::PhysicalDeviceFeatures2& chain() const { return head_; }
    [[nodiscard]] std::vector<const char*> extensionNames() const;
    [[nodiscard]] bool hasExtension(std::string_view name) const { return extensions_.contains(name); }
    [[nodiscard]] std::uint32_t subgroupSize() const { return properties11_.subgroupSize; }
    [[nodiscard]] bool hasAddresses() const { return v12_.bufferDeviceAddress != 0; }
    [[nodiscard]] const vk::PhysicalDeviceLimits& limits() const { return properties_.properties.limits; }

    /// Throws CannotRun unless the module is valid for Vulkan and asks for nothing that the device lacks.
    void admit(const Program& program, Extent workgroup) const;
    /// Only a device that has cooperative matrices is asked.
    void readMatrixShapes(const vk::raii::Instance& instance, const vk::raii::PhysicalDevice& device);

private:
    /// Every feature struct is this header and a row of flags, so one type serves those newer than our headers too.
    struct FeatureRow {
        std::int32_t type = 0;
        void* next = nullptr;
        std::array<vk::Bool32, 16> flags{};
    };

    /// VkCooperativeMatrixPropertiesKHR, which is newer than the oldest headers we build with.
    struct MatrixShape {
        std::int32_t type = 1000506001;
        void* next = nullptr;
        std::uint32_t m = 0;
        std::uint32_t n = 0;
        std::uint32_t k = 0;
        /// Of A, B, C and the result.
        std::array<std::int32_t, 4> componentTypes{};
        vk::Bool32 saturates = 0;
        std::uint32_t scope = 0;

        /// `operand` is an index into `componentTypes`.
        [[nodiscard]] bool takes(const Demands::Matrix& matrix, std::size_t operand) const;
    };

    /// By its place in the extension's feature struct.
    [[nodiscard]] bool hasFeature(std::string_view extension, std::size_t flag) const;
    [[nodiscard]] std::optional<bool> coreSupports(spv::Capability capability) const;
    [[nodiscard]] std::optional<bool> extensionSupports(spv::Capability capability) const;
    void admitDeclarations(const spirv::Module& module) const;

    // In admission.cpp.
    void admitLayouts(const spirv::Module& module) const;
    void admitDemands(const Demands& demands, Stage stage, Extent workgroup) const;
    void admitMatrices(const Demands& demands, Stage stage, Extent workgroup) const;
    [[nodiscard]] bool supports(const Demands::Atomic& atomic) const;
    [[nodiscard]] bool supports(const Demands::FloatMode& mode) const;

    vk::PhysicalDeviceProperties2 properties_;
    vk::PhysicalDeviceVulkan11Properties properties11_;
    vk::PhysicalDeviceVulkan12Properties properties12_;
    vk::PhysicalDeviceFeatures2 head_;
    vk::PhysicalDeviceVulkan11Features v11_;
    vk::PhysicalDeviceVulkan12Features v12_;
    vk::PhysicalDeviceVulkan13Features v13_;
    std::map<std::string_view, FeatureRow> extensions_;
    std::vector<MatrixShape> matrixShapes_;
    vk::ShaderStageFlags matrixStages_;
};

} // namespace phiscope::gpu::vulkan
