#include "core/gpu/vulkan/features.h"

#include "core/gpu/job/admission.h"
#include "core/gpu/reflect/reflect.h"
#include "core/spirv/listing.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace phiscope::gpu::vulkan {
namespace {

using Capability = spv::Capability;
using Type = vk::StructureType;

constexpr const char* robustness = "VK_EXT_robustness2";

struct Extension {
    const char* name;
    /// The type of its feature struct, if it has one.
    std::optional<Type> features;
    /// The capability that each flag of that struct grants, in order. With no struct, all are granted.
    std::vector<Capability> capabilities;
};

/// For extensions that are newer than the oldest headers we build with. The numbers are the registry's.
Extension newer(const char* name, std::int32_t features, std::optional<unsigned> capability = {}) {
    return {name, static_cast<Type>(features), {capability ? static_cast<Capability>(*capability) : Capability::Max}};
}

const std::vector<Extension>& knownExtensions() {
    using enum spv::Capability;
    static const std::vector<Extension> extensions{
        {robustness, Type::ePhysicalDeviceRobustness2FeaturesEXT, {}},
        {"VK_KHR_pipeline_executable_properties", Type::ePhysicalDevicePipelineExecutablePropertiesFeaturesKHR, {}},
        {"VK_KHR_deferred_host_operations", {}, {}},
        {"VK_KHR_acceleration_structure", Type::ePhysicalDeviceAccelerationStructureFeaturesKHR, {}},
        {"VK_KHR_ray_query", Type::ePhysicalDeviceRayQueryFeaturesKHR, {RayQueryKHR}},
        {"VK_KHR_ray_tracing_pipeline",
         Type::ePhysicalDeviceRayTracingPipelineFeaturesKHR,
         {RayTracingKHR, Max, Max, Max, RayTraversalPrimitiveCullingKHR}},
        {"VK_EXT_shader_atomic_float",
         Type::ePhysicalDeviceShaderAtomicFloatFeaturesEXT,
         {Max, AtomicFloat32AddEXT, Max, AtomicFloat64AddEXT, Max, AtomicFloat32AddEXT, Max, AtomicFloat64AddEXT, Max,
          AtomicFloat32AddEXT}},
        {"VK_EXT_shader_atomic_float2",
         Type::ePhysicalDeviceShaderAtomicFloat2FeaturesEXT,
         {Max, AtomicFloat16AddEXT, AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT, Max,
          AtomicFloat16AddEXT, AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT,
          AtomicFloat32MinMaxEXT}},
        {"VK_EXT_shader_image_atomic_int64", Type::ePhysicalDeviceShaderImageAtomicInt64FeaturesEXT, {Int64ImageEXT}},
        {"VK_EXT_fragment_shader_interlock",
         Type::ePhysicalDeviceFragmentShaderInterlockFeaturesEXT,
         {FragmentShaderSampleInterlockEXT, FragmentShaderPixelInterlockEXT, FragmentShaderShadingRateInterlockEXT}},
        {"VK_KHR_workgroup_memory_explicit_layout",
         Type::ePhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR,
         {WorkgroupMemoryExplicitLayoutKHR, Max, WorkgroupMemoryExplicitLayout8BitAccessKHR,
          WorkgroupMemoryExplicitLayout16BitAccessKHR}},
        {"VK_KHR_shader_clock", Type::ePhysicalDeviceShaderClockFeaturesKHR, {ShaderClockKHR}},
        {"VK_KHR_fragment_shader_barycentric",
         Type::ePhysicalDeviceFragmentShaderBarycentricFeaturesKHR,
         {FragmentBarycentricKHR}},
        {"VK_KHR_fragment_shading_rate", Type::ePhysicalDeviceFragmentShadingRateFeaturesKHR, {FragmentShadingRateKHR}},
        {"VK_KHR_compute_shader_derivatives",
         static_cast<Type>(1000201000),
         {ComputeDerivativeGroupQuadsNV, ComputeDerivativeGroupLinearNV}},
        {"VK_NV_compute_shader_derivatives",
         static_cast<Type>(1000201000),
         {ComputeDerivativeGroupQuadsNV, ComputeDerivativeGroupLinearNV}},
        {"VK_EXT_shader_stencil_export", {}, {StencilExportEXT}},
        {"VK_EXT_post_depth_coverage", {}, {SampleMaskPostDepthCoverage}},
        {"VK_EXT_shader_subgroup_ballot", {}, {SubgroupBallotKHR}},
        {"VK_EXT_shader_subgroup_vote", {}, {SubgroupVoteKHR}},
        {"VK_EXT_shader_viewport_index_layer", {}, {ShaderViewportIndexLayerEXT}},
        {"VK_KHR_shader_non_semantic_info", {}, {}},
        {"VK_GOOGLE_decorate_string", {}, {}},
        {"VK_GOOGLE_hlsl_functionality1", {}, {}},
        {"VK_GOOGLE_user_type", {}, {}},
        {"VK_AMD_gcn_shader", {}, {}},
        {"VK_AMD_shader_ballot", {}, {Groups}},
        {"VK_AMD_shader_trinary_minmax", {}, {}},
        {"VK_AMD_shader_explicit_vertex_parameter", {}, {}},
        newer("VK_AMD_shader_early_and_late_fragment_tests", 1000321000),
        newer("VK_KHR_shader_subgroup_uniform_control_flow", 1000323000),
        newer("VK_KHR_cooperative_matrix", 1000506000, 6022),
        newer("VK_EXT_shader_replicated_composites", 1000564000, 6024),
        newer("VK_KHR_shader_untyped_pointers", 1000387000, 4473),
        newer("VK_KHR_shader_maximal_reconvergence", 1000434000),
        newer("VK_KHR_shader_quad_control", 1000235000, 5087),
        newer("VK_KHR_shader_expect_assume", 1000544000, 5629),
        newer("VK_KHR_shader_float_controls2", 1000528000, 6029),
        newer("VK_KHR_shader_subgroup_rotate", 1000416000, 6026),
        newer("VK_KHR_shader_relaxed_extended_instruction", 1000558000),
    };
    return extensions;
}

/// Whether no capability stands for a SPIR-V extension alone, so that the Vulkan extension of its name must be there.
bool needsItsNamesake(std::string_view extension) {
    return extension.starts_with("SPV_AMD") || extension.ends_with("_compute_shader_derivatives");
}

} // namespace

Features::Features(const vk::raii::PhysicalDevice& device, bool robustAccess) {
    properties_.pNext = &properties11_;
    properties11_.pNext = &properties12_;
    device.getDispatcher()->vkGetPhysicalDeviceProperties2(*device,
                                                           &static_cast<VkPhysicalDeviceProperties2&>(properties_));

    head_.pNext = &v11_;
    v11_.pNext = &v12_;
    void** tail = &v12_.pNext;
    if (properties_.properties.apiVersion >= VK_API_VERSION_1_3) {
        *tail = &v13_;
        tail = &v13_.pNext;
    }
    const std::vector<vk::ExtensionProperties> offered = device.enumerateDeviceExtensionProperties();
    // An extension and its promoted form share a struct, which a chain may hold only once.
    std::set<Type> chained;
    for (const Extension& extension : knownExtensions()) {
        const std::string_view name = extension.name;
        if (!robustAccess && name == robustness) {
            continue;
        }
        if (std::ranges::any_of(offered, [&](const auto& entry) { return name == entry.extensionName.data(); })) {
            FeatureRow& row = extensions_[name];
            if (extension.features && chained.insert(*extension.features).second) {
                row.type = static_cast<std::int32_t>(*extension.features);
                *tail = &row;
                tail = &row.next;
            }
        }
    }
    device.getDispatcher()->vkGetPhysicalDeviceFeatures2(*device, &static_cast<VkPhysicalDeviceFeatures2&>(head_));
    if (!robustAccess) {
        head_.features.robustBufferAccess = VK_FALSE;
        v13_.robustImageAccess = VK_FALSE;
    }
}

bool Features::hasFeature(std::string_view extension, std::size_t flag) const {
    const auto row = extensions_.find(extension);
    return row != extensions_.end() && row->second.flags.at(flag) != 0;
}

std::vector<const char*> Features::extensionNames() const {
    std::vector<const char*> names;
    for (const auto& [name, row] : extensions_) {
        names.push_back(name.data());
    }
    return names;
}

void Features::admit(const Program& program, Extent workgroup) const {
    const spirv::Module module(program.words);
    requireVulkanValid(module);
    admitDeclarations(module);
    admitLayouts(module);
    admitDemands(demandsOf(module, entryPointOf(module, program)), program.stage, workgroup);
}

void Features::admitDeclarations(const spirv::Module& module) const {
    if (module.version().minor > 5 && properties_.properties.apiVersion < VK_API_VERSION_1_3) {
        throw CannotRun("the device lacks SPIR-V 1.6");
    }
    for (std::uint32_t index = 0; index < module.instructions().size(); ++index) {
        const spirv::Instruction& instruction = module.instructions()[index];
        if (instruction.opcode() == spv::Op::OpCapability) {
            const auto capability = static_cast<Capability>(instruction.operand(0));
            const std::optional<bool> core = coreSupports(capability);
            const std::optional<bool> supported = core ? core : extensionSupports(capability);
            if (!supported.value_or(false)) {
                throw CannotRun(fmt::format("{} the capability {}",
                                            supported ? "the device lacks" : "the preview cannot enable",
                                            spirv::Listing(module).operandTexts(spirv::InstructionId(index)).at(0)));
            }
        } else if (instruction.opcode() == spv::Op::OpExecutionModeId && v13_.maintenance4 == 0) {
            throw CannotRun("the device lacks LocalSizeId");
        } else if (instruction.opcode() == spv::Op::OpExtension && needsItsNamesake(instruction.string(0))) {
            const std::string name = "VK" + instruction.string(0).substr(3);
            const auto& known = knownExtensions();
            if (std::ranges::any_of(known, [&](const Extension& entry) { return name == entry.name; }) &&
                !hasExtension(name)) {
                throw CannotRun("the device lacks the extension " + name);
            }
        }
    }
}

std::optional<bool> Features::extensionSupports(Capability capability) const {
    std::optional<bool> supported;
    for (const Extension& extension : knownExtensions()) {
        for (std::size_t flag = 0; flag < extension.capabilities.size(); ++flag) {
            if (extension.capabilities[flag] == capability) {
                const bool grants =
                    extension.features ? hasFeature(extension.name, flag) : hasExtension(extension.name);
                supported = supported.value_or(false) || grants;
            }
        }
    }
    return supported;
}

std::optional<bool> Features::coreSupports(Capability capability) const {
    using enum spv::Capability;
    using Subgroup = vk::SubgroupFeatureFlagBits;
    const vk::PhysicalDeviceFeatures& v10 = head_.features;
    const auto subgroup = [&](Subgroup flag) {
        return static_cast<bool>(properties11_.subgroupSupportedOperations & flag);
    };
    switch (capability) {
    case Matrix:
    case Shader:
    case InputAttachment:
    case Sampled1D:
    case Image1D:
    case SampledBuffer:
    case ImageBuffer:
    case ImageQuery:
    case DerivativeControl:
    case StorageImageExtendedFormats:
    case DeviceGroup: return true;
    case Geometry: return v10.geometryShader;
    case Tessellation: return v10.tessellationShader;
    case TessellationPointSize:
    case GeometryPointSize: return v10.shaderTessellationAndGeometryPointSize;
    case Float64: return v10.shaderFloat64;
    case Int64: return v10.shaderInt64;
    case Int16: return v10.shaderInt16;
    case ImageGatherExtended: return v10.shaderImageGatherExtended;
    case StorageImageMultisample:
    case ImageMSArray: return v10.shaderStorageImageMultisample;
    case UniformBufferArrayDynamicIndexing: return v10.shaderUniformBufferArrayDynamicIndexing;
    case SampledImageArrayDynamicIndexing: return v10.shaderSampledImageArrayDynamicIndexing;
    case StorageBufferArrayDynamicIndexing: return v10.shaderStorageBufferArrayDynamicIndexing;
    case StorageImageArrayDynamicIndexing: return v10.shaderStorageImageArrayDynamicIndexing;
    case ClipDistance: return v10.shaderClipDistance;
    case CullDistance: return v10.shaderCullDistance;
    case ImageCubeArray:
    case SampledCubeArray: return v10.imageCubeArray;
    case SampleRateShading:
    case InterpolationFunction: return v10.sampleRateShading;
    case SparseResidency: return v10.shaderResourceResidency;
    case MinLod: return v10.shaderResourceMinLod;
    case MultiViewport: return v10.multiViewport;
    case StorageImageReadWithoutFormat:
        return v10.shaderStorageImageReadWithoutFormat != 0 || properties_.properties.apiVersion >= VK_API_VERSION_1_3;
    case StorageImageWriteWithoutFormat: return v10.shaderStorageImageWriteWithoutFormat;
    case DrawParameters: return v11_.shaderDrawParameters;
    case MultiView: return v11_.multiview;
    case VariablePointersStorageBuffer: return v11_.variablePointersStorageBuffer;
    case VariablePointers: return v11_.variablePointers;
    case StorageBuffer16BitAccess: return v11_.storageBuffer16BitAccess;
    case UniformAndStorageBuffer16BitAccess: return v11_.uniformAndStorageBuffer16BitAccess;
    case StoragePushConstant16: return v11_.storagePushConstant16;
    case StorageInputOutput16: return v11_.storageInputOutput16;
    case GroupNonUniform: return subgroup(Subgroup::eBasic);
    case GroupNonUniformVote: return subgroup(Subgroup::eVote);
    case GroupNonUniformArithmetic: return subgroup(Subgroup::eArithmetic);
    case GroupNonUniformBallot: return subgroup(Subgroup::eBallot);
    case GroupNonUniformShuffle: return subgroup(Subgroup::eShuffle);
    case GroupNonUniformShuffleRelative: return subgroup(Subgroup::eShuffleRelative);
    case GroupNonUniformClustered: return subgroup(Subgroup::eClustered);
    case GroupNonUniformQuad: return subgroup(Subgroup::eQuad);
    case Float16: return v12_.shaderFloat16;
    case Int8: return v12_.shaderInt8;
    case Int64Atomics:
        return v12_.shaderBufferInt64Atomics != 0 || v12_.shaderSharedInt64Atomics != 0 ||
               hasFeature("VK_EXT_shader_image_atomic_int64", 0);
    case StorageBuffer8BitAccess: return v12_.storageBuffer8BitAccess;
    case UniformAndStorageBuffer8BitAccess: return v12_.uniformAndStorageBuffer8BitAccess;
    case StoragePushConstant8: return v12_.storagePushConstant8;
    case ShaderViewportIndex: return v12_.shaderOutputViewportIndex;
    case ShaderLayer: return v12_.shaderOutputLayer;
    case ShaderNonUniform:
    case RuntimeDescriptorArray: return v12_.runtimeDescriptorArray;
    case InputAttachmentArrayDynamicIndexing: return v12_.shaderInputAttachmentArrayDynamicIndexing;
    case UniformTexelBufferArrayDynamicIndexing: return v12_.shaderUniformTexelBufferArrayDynamicIndexing;
    case StorageTexelBufferArrayDynamicIndexing: return v12_.shaderStorageTexelBufferArrayDynamicIndexing;
    case UniformBufferArrayNonUniformIndexing: return v12_.shaderUniformBufferArrayNonUniformIndexing;
    case SampledImageArrayNonUniformIndexing: return v12_.shaderSampledImageArrayNonUniformIndexing;
    case StorageBufferArrayNonUniformIndexing: return v12_.shaderStorageBufferArrayNonUniformIndexing;
    case StorageImageArrayNonUniformIndexing: return v12_.shaderStorageImageArrayNonUniformIndexing;
    case InputAttachmentArrayNonUniformIndexing: return v12_.shaderInputAttachmentArrayNonUniformIndexing;
    case UniformTexelBufferArrayNonUniformIndexing: return v12_.shaderUniformTexelBufferArrayNonUniformIndexing;
    case StorageTexelBufferArrayNonUniformIndexing: return v12_.shaderStorageTexelBufferArrayNonUniformIndexing;
    case VulkanMemoryModel: return v12_.vulkanMemoryModel;
    case VulkanMemoryModelDeviceScope: return v12_.vulkanMemoryModelDeviceScope;
    case PhysicalStorageBufferAddresses: return v12_.bufferDeviceAddress;
    // These depend on the width, which the execution mode gives.
    case DenormPreserve:
    case DenormFlushToZero:
    case SignedZeroInfNanPreserve:
    case RoundingModeRTE:
    case RoundingModeRTZ: return true;
    case DemoteToHelperInvocation: return v13_.shaderDemoteToHelperInvocation;
    case DotProduct:
    case DotProductInputAll:
    case DotProductInput4x8Bit:
    case DotProductInput4x8BitPacked: return v13_.shaderIntegerDotProduct;
    default: return std::nullopt;
    }
}

} // namespace phiscope::gpu::vulkan
