// Holds what an entry point demands against the device's properties.

#include "core/gpu/reflect/reflect.h"
#include "core/gpu/vulkan/context.h"
#include "core/spirv/tools.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::gpu::vulkan {
namespace {

std::string describeAtomic(const Demands::Atomic& atomic) {
    constexpr std::array kinds{"atomics on integers", "atomics on floats", "atomic addition of floats",
                               "the atomic minimum and maximum of floats"};
    constexpr std::array memories{"buffers", "shared memory", "images"};
    return fmt::format("{} of {} bits in {}", kinds.at(static_cast<std::size_t>(atomic.kind)), atomic.bits,
                       memories.at(static_cast<std::size_t>(atomic.memory)));
}

std::string_view floatModeName(spv::ExecutionMode mode) {
    switch (mode) {
    case spv::ExecutionMode::DenormPreserve: return "DenormPreserve";
    case spv::ExecutionMode::DenormFlushToZero: return "DenormFlushToZero";
    case spv::ExecutionMode::RoundingModeRTE: return "RoundingModeRTE";
    case spv::ExecutionMode::RoundingModeRTZ: return "RoundingModeRTZ";
    default: return "SignedZeroInfNanPreserve";
    }
}

std::string describeMatrix(const Demands::Matrix& matrix) {
    return fmt::format("{}x{} {}", matrix.rows, matrix.columns, typeName(matrix.scalar));
}

/// For a VkComponentTypeKHR, with every integer signed.
std::optional<Scalar> componentScalar(std::int32_t type) {
    constexpr auto real = Numeric::Float;
    constexpr auto whole = Numeric::Int;
    constexpr std::array<Scalar, 11> scalars{{{real, 16},
                                              {real, 32},
                                              {real, 64},
                                              {whole, 8},
                                              {whole, 16},
                                              {whole, 32},
                                              {whole, 64},
                                              {whole, 8},
                                              {whole, 16},
                                              {whole, 32},
                                              {whole, 64}}};
    const auto index = static_cast<std::size_t>(type);
    return index < scalars.size() ? std::optional(scalars[index]) : std::nullopt;
}

bool isValidWithLayouts(const spirv::Module& module, bool scalarBlocks, bool scalarWorkgroups) {
    const std::unique_ptr<spv_validator_options_t, void (*)(spv_validator_options)> options(spvValidatorOptionsCreate(),
                                                                                            spvValidatorOptionsDestroy);
    spvValidatorOptionsSetUniformBufferStandardLayout(options.get(), true);
    spvValidatorOptionsSetScalarBlockLayout(options.get(), scalarBlocks);
    spvValidatorOptionsSetWorkgroupScalarBlockLayout(options.get(), scalarWorkgroups);
    spv_const_binary_t binary{module.words().data(), module.words().size()};
    const spirv::ToolsContext context(SPV_ENV_VULKAN_1_3);
    return spvValidateWithOptions(context.get(), options.get(), &binary, nullptr) == SPV_SUCCESS;
}

} // namespace

// Validation allows the loosest layouts, so a device that lacks one must have the module judged again.
void Features::admitLayouts(const spirv::Module& module) const {
    const bool scalarBlocks = v12_.scalarBlockLayout != 0;
    if (!scalarBlocks && !isValidWithLayouts(module, false, true)) {
        throw CannotRun("the device lacks scalarBlockLayout");
    }
    if (module.declares(spv::Capability::WorkgroupMemoryExplicitLayoutKHR) &&
        !hasFeature("VK_KHR_workgroup_memory_explicit_layout", 1) && !isValidWithLayouts(module, true, false)) {
        throw CannotRun("the device lacks workgroupMemoryExplicitLayoutScalarBlockLayout");
    }
}

void Features::admitDemands(const Demands& demands, Stage stage, Extent workgroup) const {
    if (demands.sharedBytes > limits().maxComputeSharedMemorySize) {
        throw CannotRun(fmt::format("it needs {} bytes of shared memory, and the device allows {}", demands.sharedBytes,
                                    limits().maxComputeSharedMemorySize));
    }
    if (demands.usesSubgroups && !(properties11_.subgroupSupportedStages & toVulkan(stage))) {
        throw CannotRun(fmt::format("the device lacks subgroup operations in {} shaders", stageName(stage)));
    }
    if (demands.usesQuads && stage == Stage::Vertex && properties11_.subgroupQuadOperationsInAllStages == 0) {
        throw CannotRun("the device lacks quad operations in vertex shaders");
    }
    for (const Demands::Atomic& atomic : demands.atomics) {
        if (!supports(atomic)) {
            throw CannotRun("the device lacks " + describeAtomic(atomic));
        }
    }
    for (const Demands::FloatMode& mode : demands.floatModes) {
        if (!supports(mode)) {
            throw CannotRun(
                fmt::format("the device lacks {} for floats of {} bits", floatModeName(mode.mode), mode.bits));
        }
    }
    if (!demands.matrices.empty()) {
        admitMatrices(demands, stage, workgroup);
    }
}

bool Features::supports(const Demands::Atomic& atomic) const {
    using enum Demands::Atomic::Kind;
    using enum Demands::Memory;
    if (atomic.kind == Integer) {
        switch (atomic.memory) {
        case Buffer: return v12_.shaderBufferInt64Atomics != 0;
        case Shared: return v12_.shaderSharedInt64Atomics != 0;
        case Image: return hasFeature("VK_EXT_shader_image_atomic_int64", 0);
        }
    }
    // The flags of the two extensions' feature structs, in order.
    static constexpr std::array<Demands::Atomic, 10> first{{{FloatMove, Buffer, 32},
                                                            {FloatAdd, Buffer, 32},
                                                            {FloatMove, Buffer, 64},
                                                            {FloatAdd, Buffer, 64},
                                                            {FloatMove, Shared, 32},
                                                            {FloatAdd, Shared, 32},
                                                            {FloatMove, Shared, 64},
                                                            {FloatAdd, Shared, 64},
                                                            {FloatMove, Image, 32},
                                                            {FloatAdd, Image, 32}}};
    static constexpr std::array<Demands::Atomic, 11> second{{{FloatMove, Buffer, 16},
                                                             {FloatAdd, Buffer, 16},
                                                             {FloatMinMax, Buffer, 16},
                                                             {FloatMinMax, Buffer, 32},
                                                             {FloatMinMax, Buffer, 64},
                                                             {FloatMove, Shared, 16},
                                                             {FloatAdd, Shared, 16},
                                                             {FloatMinMax, Shared, 16},
                                                             {FloatMinMax, Shared, 32},
                                                             {FloatMinMax, Shared, 64},
                                                             {FloatMinMax, Image, 32}}};
    const auto grants = [&](std::string_view extension, std::span<const Demands::Atomic> flags) {
        const auto flag = std::ranges::find(flags, atomic);
        return flag != flags.end() && hasFeature(extension, static_cast<std::size_t>(flag - flags.begin()));
    };
    return grants("VK_EXT_shader_atomic_float", first) || grants("VK_EXT_shader_atomic_float2", second);
}

bool Features::supports(const Demands::FloatMode& mode) const {
    const auto atWidth = [&](vk::Bool32 half, vk::Bool32 single, vk::Bool32 wide) {
        return (mode.bits == 16 && half != 0) || (mode.bits == 32 && single != 0) || (mode.bits == 64 && wide != 0);
    };
    const vk::PhysicalDeviceVulkan12Properties& has = properties12_;
    switch (mode.mode) {
    case spv::ExecutionMode::DenormPreserve:
        return atWidth(has.shaderDenormPreserveFloat16, has.shaderDenormPreserveFloat32,
                       has.shaderDenormPreserveFloat64);
    case spv::ExecutionMode::DenormFlushToZero:
        return atWidth(has.shaderDenormFlushToZeroFloat16, has.shaderDenormFlushToZeroFloat32,
                       has.shaderDenormFlushToZeroFloat64);
    case spv::ExecutionMode::RoundingModeRTE:
        return atWidth(has.shaderRoundingModeRTEFloat16, has.shaderRoundingModeRTEFloat32,
                       has.shaderRoundingModeRTEFloat64);
    case spv::ExecutionMode::RoundingModeRTZ:
        return atWidth(has.shaderRoundingModeRTZFloat16, has.shaderRoundingModeRTZFloat32,
                       has.shaderRoundingModeRTZFloat64);
    default:
        return atWidth(has.shaderSignedZeroInfNanPreserveFloat16, has.shaderSignedZeroInfNanPreserveFloat32,
                       has.shaderSignedZeroInfNanPreserveFloat64);
    }
}

bool Features::MatrixShape::takes(const Demands::Matrix& matrix, std::size_t operand) const {
    const std::array<std::pair<std::uint32_t, std::uint32_t>, 4> sizes{{{m, k}, {k, n}, {m, n}, {m, n}}};
    return matrix.scope == scope && componentScalar(componentTypes.at(operand)) == matrix.scalar &&
           sizes.at(operand) == std::pair(matrix.rows, matrix.columns);
}

void Features::readMatrixShapes(const vk::raii::Instance& instance, const vk::raii::PhysicalDevice& device) {
    using Query = VkResult(VKAPI_PTR*)(VkPhysicalDevice, std::uint32_t*, MatrixShape*);
    const auto query =
        reinterpret_cast<Query>(instance.getProcAddr("vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"));
    if (!hasExtension("VK_KHR_cooperative_matrix") || query == nullptr) {
        return;
    }
    std::uint32_t count = 0;
    query(*device, &count, nullptr);
    matrixShapes_.resize(count);
    query(*device, &count, matrixShapes_.data());

    // VkPhysicalDeviceCooperativeMatrixPropertiesKHR is a header and the stages.
    FeatureRow stages{.type = 1000506002};
    vk::PhysicalDeviceProperties2 chain;
    chain.pNext = &stages;
    device.getDispatcher()->vkGetPhysicalDeviceProperties2(*device, &static_cast<VkPhysicalDeviceProperties2&>(chain));
    matrixStages_ = vk::ShaderStageFlags(stages.flags[0]);
}

void Features::admitMatrices(const Demands& demands, Stage stage, Extent workgroup) const {
    if (!(matrixStages_ & toVulkan(stage))) {
        throw CannotRun(fmt::format("the device lacks cooperative matrices in {} shaders", stageName(stage)));
    }
    for (const Demands::Matrix& matrix : demands.matrices) {
        if (std::ranges::none_of(matrixShapes_, [&](const MatrixShape& shape) {
                switch (matrix.use) {
                case Demands::Matrix::Use::A: return shape.takes(matrix, 0);
                case Demands::Matrix::Use::B: return shape.takes(matrix, 1);
                default: return shape.takes(matrix, 2) || shape.takes(matrix, 3);
                }
            })) {
            throw CannotRun(fmt::format("the device lacks cooperative matrices of {}", describeMatrix(matrix)));
        }
    }
    for (const auto& product : demands.products) {
        if (std::ranges::none_of(matrixShapes_, [&](const MatrixShape& shape) {
                return shape.takes(product[0], 0) && shape.takes(product[1], 1) && shape.takes(product[2], 2) &&
                       shape.takes(product[3], 3);
            })) {
            throw CannotRun(fmt::format("the device cannot multiply cooperative matrices of {} and {} into {}",
                                        describeMatrix(product[0]), describeMatrix(product[1]),
                                        describeMatrix(product[3])));
        }
    }
    if (stage == Stage::Compute && workgroup.width % properties11_.subgroupSize != 0) {
        throw CannotRun(fmt::format("cooperative matrices need a workgroup whose width is a multiple of the device's "
                                    "subgroup size, {}",
                                    properties11_.subgroupSize));
    }
}

} // namespace phiscope::gpu::vulkan
