#pragma once

#include "core/gpu/vulkan/device.h"
#include "core/gpu/vulkan/features.h"

namespace phiscope::gpu::vulkan {

/// The loader and the devices that it found.
struct Instance {
    explicit Instance(const DeviceOptions& options);
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    vk::raii::Context loader;
    std::vector<std::string> validationMessages;
    vk::raii::Instance handle = nullptr;
    vk::raii::DebugUtilsMessengerEXT messenger = nullptr;
    /// Best first.
    std::vector<vk::raii::PhysicalDevice> devices;
};

/// In the order of the instance's devices.
std::vector<DeviceInfo> describeDevices(const Instance& instance);

/// Whether this is the chip that RADV pretends to have.
bool isStandIn(const vk::raii::PhysicalDevice& device);

/// An open device.
struct Context {
    explicit Context(const DeviceOptions& options);

    Instance instance;
    /// Among the instance's devices.
    std::size_t index = 0;
    const vk::raii::PhysicalDevice& physical;
    DeviceInfo info;
    Features features;
    std::uint32_t queueFamily = 0;
    vk::raii::Device device;
};

vk::Format toVulkan(Format format);
vk::DescriptorType toVulkan(DescriptorKind kind);
vk::ShaderStageFlagBits toVulkan(Stage stage);

} // namespace phiscope::gpu::vulkan
