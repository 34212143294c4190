#include "core/gpu/vulkan/context.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace phiscope::gpu::vulkan {
namespace {

/// While this lives, RADV offers a chip of the given family in place of any real card.
class ForcedFamily {
public:
    explicit ForcedFamily(const DeviceOptions& options) : forced_(options.offline) {
        if (forced_) {
            setenv(variable, options.name.c_str(), 1);
        }
    }
    ~ForcedFamily() {
        if (forced_) {
            unsetenv(variable);
        }
    }
    ForcedFamily(const ForcedFamily&) = delete;
    ForcedFamily& operator=(const ForcedFamily&) = delete;

private:
    static constexpr const char* variable = "RADV_FORCE_FAMILY";
    bool forced_;
};

vk::DebugUtilsMessengerCreateInfoEXT messengerInfo(std::vector<std::string>& messages) {
    using Severity = vk::DebugUtilsMessageSeverityFlagBitsEXT;
    vk::DebugUtilsMessengerCreateInfoEXT info;
    info.messageSeverity = Severity::eWarning | Severity::eError;
    info.messageType = vk::DebugUtilsMessageTypeFlagBitsEXT::eValidation;
    info.pUserData = &messages;
    // The parameter types changed between header versions.
    info.pfnUserCallback = [](auto, auto, const auto* data, void* to) -> vk::Bool32 {
        static_cast<std::vector<std::string>*>(to)->emplace_back(data->pMessage);
        return VK_FALSE;
    };
    return info;
}

std::pair<int, std::uint32_t> merit(const vk::raii::PhysicalDevice& device) {
    using Type = vk::PhysicalDeviceType;
    constexpr std::array worstFirst{Type::eOther, Type::eCpu, Type::eVirtualGpu, Type::eIntegratedGpu,
                                    Type::eDiscreteGpu};
    const vk::PhysicalDeviceProperties properties = device.getProperties();
    return {std::ranges::find(worstFirst, properties.deviceType) - worstFirst.begin(), properties.apiVersion};
}

std::optional<std::uint32_t> findQueueFamily(const vk::raii::PhysicalDevice& device) {
    const vk::QueueFlags wanted = vk::QueueFlagBits::eGraphics | vk::QueueFlagBits::eCompute;
    const std::vector<vk::QueueFamilyProperties> families = device.getQueueFamilyProperties();
    for (std::uint32_t index = 0; index < families.size(); ++index) {
        if ((families[index].queueFlags & wanted) == wanted) {
            return index;
        }
    }
    return std::nullopt;
}

DeviceInfo describeDevice(const vk::raii::PhysicalDevice& device) {
    const auto chain = device.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceDriverProperties>();
    const vk::PhysicalDeviceProperties& properties = chain.get<vk::PhysicalDeviceProperties2>().properties;
    const auto& driver = chain.get<vk::PhysicalDeviceDriverProperties>();
    return {properties.deviceName.data(), fmt::format("{} {}", driver.driverName.data(), driver.driverInfo.data()),
            Features(device, false).hasExtension(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME),
            properties.deviceType == vk::PhysicalDeviceType::eCpu};
}

std::size_t choose(const Instance& instance, const DeviceOptions& options) {
    const std::vector<DeviceInfo> devices = describeDevices(instance);
    if (const auto named = std::ranges::find(devices, options.name, &DeviceInfo::name); named != devices.end()) {
        return static_cast<std::size_t>(named - devices.begin());
    }
    std::string known;
    for (std::size_t index = 0; index < devices.size(); ++index) {
        const std::string& name = devices[index].name;
        if (options.offline ? isStandIn(instance.devices[index]) : name.find(options.name) != std::string::npos) {
            return index;
        }
        known += fmt::format("{}\"{}\"", known.empty() ? "" : ", ", name);
    }
    throw CannotRun(fmt::format("no Vulkan device answers to \"{}\"; here are {}", options.name, known));
}

vk::raii::Device open(const vk::raii::PhysicalDevice& physical, const Features& features, std::uint32_t queueFamily) {
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue({}, queueFamily, 1, &priority);
    const std::vector<const char*> extensions = features.extensionNames();
    vk::DeviceCreateInfo info;
    info.setQueueCreateInfos(queue).setPEnabledExtensionNames(extensions).setPNext(&features.chain());
    return {physical, info};
}

} // namespace

Instance::Instance(const DeviceOptions& options) {
    const ForcedFamily family(options);
    const vk::ApplicationInfo application("phiscope", 1, nullptr, 0, VK_API_VERSION_1_3);
    vk::InstanceCreateInfo info({}, &application);
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    if (options.validationLayer) {
        info.setPEnabledLayerNames(layer).setPEnabledExtensionNames(extension);
    }
    handle = vk::raii::Instance(loader, info);
    if (options.validationLayer) {
        messenger = vk::raii::DebugUtilsMessengerEXT(handle, messengerInfo(validationMessages));
    }
    for (vk::raii::PhysicalDevice& device : vk::raii::PhysicalDevices(handle)) {
        if (device.getProperties().apiVersion >= VK_API_VERSION_1_2 && findQueueFamily(device)) {
            devices.push_back(std::move(device));
        }
    }
    if (devices.empty()) {
        throw std::runtime_error("no device has Vulkan 1.2");
    }
    std::ranges::stable_sort(devices, std::greater(), merit);
}

bool isStandIn(const vk::raii::PhysicalDevice& device) {
    return describeDevice(device).name.find("Null hardware") != std::string::npos;
}

std::vector<DeviceInfo> describeDevices(const Instance& instance) {
    std::vector<DeviceInfo> devices;
    std::map<std::string, int> seen;
    for (const vk::raii::PhysicalDevice& device : instance.devices) {
        DeviceInfo& info = devices.emplace_back(describeDevice(device));
        if (const int number = ++seen[info.name]; number > 1) {
            info.name += fmt::format(" #{}", number);
        }
    }
    return devices;
}

Context::Context(const DeviceOptions& options)
    : instance(options), index(choose(instance, options)), physical(instance.devices[index]),
      info(describeDevices(instance)[index]), features(physical, !options.onlyCompiles),
      queueFamily(findQueueFamily(physical).value()), device(open(physical, features, queueFamily)) {
    features.readMatrixShapes(instance.handle, physical);
}

vk::Format toVulkan(Format format) {
    using enum vk::Format;
    struct Row {
        Scalar scalar;
        std::array<vk::Format, 4> byChannels;
    };
    static constexpr Row rows[] = {
        {{Numeric::Unorm, 8}, {eR8Unorm, eR8G8Unorm, eR8G8B8Unorm, eR8G8B8A8Unorm}},
        {{Numeric::Snorm, 8}, {eR8Snorm, eR8G8Snorm, eR8G8B8Snorm, eR8G8B8A8Snorm}},
        {{Numeric::Uint, 8}, {eR8Uint, eR8G8Uint, eR8G8B8Uint, eR8G8B8A8Uint}},
        {{Numeric::Int, 8}, {eR8Sint, eR8G8Sint, eR8G8B8Sint, eR8G8B8A8Sint}},
        {{Numeric::Unorm, 16}, {eR16Unorm, eR16G16Unorm, eR16G16B16Unorm, eR16G16B16A16Unorm}},
        {{Numeric::Snorm, 16}, {eR16Snorm, eR16G16Snorm, eR16G16B16Snorm, eR16G16B16A16Snorm}},
        {{Numeric::Uint, 16}, {eR16Uint, eR16G16Uint, eR16G16B16Uint, eR16G16B16A16Uint}},
        {{Numeric::Int, 16}, {eR16Sint, eR16G16Sint, eR16G16B16Sint, eR16G16B16A16Sint}},
        {{Numeric::Float, 16}, {eR16Sfloat, eR16G16Sfloat, eR16G16B16Sfloat, eR16G16B16A16Sfloat}},
        {{Numeric::Uint, 32}, {eR32Uint, eR32G32Uint, eR32G32B32Uint, eR32G32B32A32Uint}},
        {{Numeric::Int, 32}, {eR32Sint, eR32G32Sint, eR32G32B32Sint, eR32G32B32A32Sint}},
        {{Numeric::Float, 32}, {eR32Sfloat, eR32G32Sfloat, eR32G32B32Sfloat, eR32G32B32A32Sfloat}},
        {{Numeric::Uint, 64}, {eR64Uint, eR64G64Uint, eR64G64B64Uint, eR64G64B64A64Uint}},
        {{Numeric::Int, 64}, {eR64Sint, eR64G64Sint, eR64G64B64Sint, eR64G64B64A64Sint}},
        {{Numeric::Float, 64}, {eR64Sfloat, eR64G64Sfloat, eR64G64B64Sfloat, eR64G64B64A64Sfloat}},
        {{Numeric::Unorm, 10}, {eUndefined, eUndefined, eUndefined, eA2B10G10R10UnormPack32}},
        {{Numeric::Uint, 10}, {eUndefined, eUndefined, eUndefined, eA2B10G10R10UintPack32}},
        {{Numeric::Float, 11}, {eUndefined, eUndefined, eB10G11R11UfloatPack32, eUndefined}},
        {{Numeric::Depth, 32}, {eD32Sfloat, eUndefined, eUndefined, eUndefined}},
    };
    const auto* row = std::ranges::find(rows, format.scalar, &Row::scalar);
    if (row == std::end(rows)) {
        throw CannotRun(fmt::format("Vulkan has no format for {}", typeName(format.scalar, format.channels)));
    }
    return row->byChannels.at(format.channels - 1);
}

vk::DescriptorType toVulkan(DescriptorKind kind) {
    using enum vk::DescriptorType;
    switch (kind) {
    case DescriptorKind::UniformBuffer: return eUniformBuffer;
    case DescriptorKind::StorageBuffer: return eStorageBuffer;
    case DescriptorKind::UniformTexelBuffer: return eUniformTexelBuffer;
    case DescriptorKind::StorageTexelBuffer: return eStorageTexelBuffer;
    case DescriptorKind::Sampler: return eSampler;
    case DescriptorKind::SampledImage: return eSampledImage;
    case DescriptorKind::CombinedImageSampler: return eCombinedImageSampler;
    case DescriptorKind::StorageImage: return eStorageImage;
    case DescriptorKind::InputAttachment: return eInputAttachment;
    case DescriptorKind::AccelerationStructure: break;
    }
    return eAccelerationStructureKHR;
}

vk::ShaderStageFlagBits toVulkan(Stage stage) {
    using enum vk::ShaderStageFlagBits;
    return stage == Stage::Vertex ? eVertex : stage == Stage::Fragment ? eFragment : eCompute;
}

} // namespace phiscope::gpu::vulkan
