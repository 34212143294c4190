#include "core/gpu/vulkan/memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace phiscope::gpu::vulkan {
namespace {

constexpr vk::ImageLayout general = vk::ImageLayout::eGeneral;

vk::raii::DeviceMemory allocate(const Context& context, const vk::MemoryRequirements& needs,
                                vk::MemoryPropertyFlags wanted, const void* extra = nullptr) {
    const vk::PhysicalDeviceMemoryProperties memory = context.physical.getMemoryProperties();
    // Results are read back, and reading uncached memory is slow.
    for (const auto flags : {wanted ? wanted | vk::MemoryPropertyFlagBits::eHostCached : wanted, wanted}) {
        for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if ((needs.memoryTypeBits >> type & 1) != 0 && (memory.memoryTypes[type].propertyFlags & flags) == flags) {
                return {context.device, vk::MemoryAllocateInfo(needs.size, type, extra)};
            }
        }
    }
    throw CannotRun("the device has no memory of the kind needed");
}

vk::ImageViewType viewType(ImageShape shape) {
    using enum vk::ImageViewType;
    switch (shape.dimension) {
    case Dimension::Line: return shape.arrayed ? e1DArray : e1D;
    case Dimension::Plane: return shape.arrayed ? e2DArray : e2D;
    case Dimension::Cube: return shape.arrayed ? eCubeArray : eCube;
    case Dimension::Volume: break;
    }
    return e3D;
}

vk::ImageCreateInfo imageInfo(const Image& image, vk::ImageUsageFlags usage) {
    const Dimension dimension = image.shape.dimension;
    return {dimension == Dimension::Cube ? vk::ImageCreateFlagBits::eCubeCompatible : vk::ImageCreateFlags(),
            dimension == Dimension::Line     ? vk::ImageType::e1D
            : dimension == Dimension::Volume ? vk::ImageType::e3D
                                             : vk::ImageType::e2D,
            toVulkan(image.format),
            {image.extent.width, image.extent.height, image.extent.depth},
            image.levels,
            image.layers,
            image.shape.multisampled ? vk::SampleCountFlagBits::e4 : vk::SampleCountFlagBits::e1,
            vk::ImageTiling::eOptimal,
            usage | vk::ImageUsageFlagBits::eTransferSrc | vk::ImageUsageFlagBits::eTransferDst};
}

void requireSupport(const Context& context, const vk::ImageCreateInfo& info) {
    try {
        const vk::ImageFormatProperties support =
            context.physical.getImageFormatProperties(info.format, info.imageType, info.tiling, info.usage, info.flags);
        if ((support.sampleCounts & info.samples) && info.extent.width <= support.maxExtent.width &&
            info.extent.height <= support.maxExtent.height) {
            return;
        }
    } catch (const vk::FormatNotSupportedError&) { // NOLINT(bugprone-empty-catch): reported below, with the rest
    }
    throw CannotRun(fmt::format("the device lacks {}x{} images of format {} with {} samples for this use",
                                info.extent.width, info.extent.height, vk::to_string(info.format),
                                static_cast<unsigned>(info.samples)));
}

} // namespace

void recordBarrier(const vk::raii::CommandBuffer& commands) {
    using Access = vk::AccessFlagBits;
    using Stages = vk::PipelineStageFlagBits;
    const vk::MemoryBarrier barrier(Access::eMemoryWrite,
                                    Access::eMemoryRead | Access::eMemoryWrite | Access::eHostRead);
    commands.pipelineBarrier(Stages::eAllCommands, Stages::eAllCommands | Stages::eHost, {}, barrier, {}, {});
}

HostBuffer::HostBuffer(const Context& context, std::size_t size, vk::BufferUsageFlags usage) {
    const bool addressed = context.features.hasAddresses();
    if (addressed) {
        usage |= vk::BufferUsageFlagBits::eShaderDeviceAddress;
    }
    buffer_ = vk::raii::Buffer(context.device, vk::BufferCreateInfo({}, std::max<std::size_t>(size, 4), usage));
    const vk::MemoryAllocateFlagsInfo flags(vk::MemoryAllocateFlagBits::eDeviceAddress);
    memory_ = allocate(context, buffer_.getMemoryRequirements(),
                       vk::MemoryPropertyFlagBits::eHostVisible | vk::MemoryPropertyFlagBits::eHostCoherent,
                       addressed ? &flags : nullptr);
    buffer_.bindMemory(*memory_, 0);
    bytes_ = {static_cast<std::uint8_t*>(memory_.mapMemory(0, VK_WHOLE_SIZE)), size};
    if (addressed) {
        address_ = context.device.getBufferAddress(vk::BufferDeviceAddressInfo(*buffer_));
    }
}

DeviceImage::DeviceImage(const Context& context, const Image& image, vk::ImageUsageFlags usage)
    : source_(image), range_(image.format.scalar.numeric == Numeric::Depth ? vk::ImageAspectFlagBits::eDepth
                                                                           : vk::ImageAspectFlagBits::eColor,
                             0, image.levels, 0, image.layers),
      staging_(context, std::max(image.texels.size(), image.readBack ? levelSize(0) : 0),
               vk::BufferUsageFlagBits::eTransferSrc | vk::BufferUsageFlagBits::eTransferDst) {
    const vk::ImageCreateInfo info = imageInfo(image, usage);
    requireSupport(context, info);
    image_ = vk::raii::Image(context.device, info);
    memory_ = allocate(context, image_.getMemoryRequirements(), {});
    image_.bindMemory(*memory_, 0);
    view_ = vk::raii::ImageView(context.device,
                                vk::ImageViewCreateInfo({}, *image_, viewType(image.shape), info.format, {}, range_));
    std::ranges::copy(image.texels, staging_.bytes().begin());
}

std::size_t DeviceImage::levelSize(std::uint32_t level) const {
    return source_.extent.atLevel(level).count() * source_.layers * source_.format.size();
}

vk::BufferImageCopy DeviceImage::region(std::uint32_t level, std::size_t offset) const {
    const Extent extent = source_.extent.atLevel(level);
    return {
        offset, 0, 0, {range_.aspectMask, level, 0, source_.layers}, {}, {extent.width, extent.height, extent.depth}};
}

void DeviceImage::recordUpload(const vk::raii::CommandBuffer& commands) const {
    const vk::ImageMemoryBarrier toGeneral({}, vk::AccessFlagBits::eTransferWrite, vk::ImageLayout::eUndefined, general,
                                           VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED, *image_, range_);
    commands.pipelineBarrier(vk::PipelineStageFlagBits::eTopOfPipe, vk::PipelineStageFlagBits::eTransfer, {}, {}, {},
                             toGeneral);
    const std::uint32_t bits = source_.clearBits;
    if (!source_.texels.empty()) {
        std::size_t offset = 0;
        for (std::uint32_t level = 0; level < source_.levels; offset += levelSize(level++)) {
            commands.copyBufferToImage(staging_.handle(), *image_, general, region(level, offset));
        }
    } else if (source_.format.scalar.numeric == Numeric::Depth) {
        commands.clearDepthStencilImage(*image_, general, {std::bit_cast<float>(bits), 0}, range_);
    } else {
        commands.clearColorImage(*image_, general, vk::ClearColorValue(std::array{bits, bits, bits, bits}), range_);
    }
}

void DeviceImage::recordDownload(const vk::raii::CommandBuffer& commands) const {
    commands.copyImageToBuffer(*image_, general, staging_.handle(), region(0, 0));
}

Bytes DeviceImage::downloaded() const {
    const std::span<std::uint8_t> bytes = staging_.bytes().first(levelSize(0));
    return {bytes.begin(), bytes.end()};
}

RayScene::RayScene(const Context& context, const HostBuffer& triangles, const vk::raii::CommandBuffer& commands) {
    constexpr std::size_t vertexSize = 3 * sizeof(float);
    const auto vertexCount = static_cast<std::uint32_t>(triangles.bytes().size() / vertexSize);
    const vk::AccelerationStructureGeometryTrianglesDataKHR mesh(vk::Format::eR32G32B32Sfloat, triangles.address(),
                                                                 vertexSize, vertexCount - 1, vk::IndexType::eNoneKHR);
    addLevel(context, vk::AccelerationStructureTypeKHR::eBottomLevel, {vk::GeometryTypeKHR::eTriangles, mesh},
             vertexCount / 3, commands);

    const VkAccelerationStructureInstanceKHR instance{
        {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
        0,
        0xff,
        0,
        0,
        context.device.getAccelerationStructureAddressKHR(vk::AccelerationStructureDeviceAddressInfoKHR(handle()))};
    const HostBuffer& instances = buffers_.emplace_back(
        context, sizeof instance, vk::BufferUsageFlagBits::eAccelerationStructureBuildInputReadOnlyKHR);
    std::memcpy(instances.bytes().data(), &instance, sizeof instance);
    addLevel(context, vk::AccelerationStructureTypeKHR::eTopLevel,
             {vk::GeometryTypeKHR::eInstances,
              vk::AccelerationStructureGeometryInstancesDataKHR(VK_FALSE, instances.address())},
             1, commands);
}

void RayScene::addLevel(const Context& context, vk::AccelerationStructureTypeKHR type,
                        const vk::AccelerationStructureGeometryKHR& geometry, std::uint32_t count,
                        const vk::raii::CommandBuffer& commands) {
    vk::AccelerationStructureBuildGeometryInfoKHR build;
    build.setType(type).setGeometries(geometry);
    const vk::AccelerationStructureBuildSizesInfoKHR sizes = context.device.getAccelerationStructureBuildSizesKHR(
        vk::AccelerationStructureBuildTypeKHR::eDevice, build, count);
    const vk::Buffer storage = buffers_
                                   .emplace_back(context, sizes.accelerationStructureSize,
                                                 vk::BufferUsageFlagBits::eAccelerationStructureStorageKHR)
                                   .handle();
    levels_.emplace_back(context.device,
                         vk::AccelerationStructureCreateInfoKHR({}, storage, 0, sizes.accelerationStructureSize, type));

    // The most that Vulkan lets a device ask of scratch memory.
    constexpr vk::DeviceAddress alignment = 256;
    const vk::DeviceAddress scratch =
        buffers_.emplace_back(context, sizes.buildScratchSize + alignment, vk::BufferUsageFlagBits::eStorageBuffer)
            .address();
    build.setDstAccelerationStructure(handle()).setScratchData((scratch + alignment - 1) / alignment * alignment);
    const vk::AccelerationStructureBuildRangeInfoKHR range(count);
    const auto* const ranges = &range;
    commands.buildAccelerationStructuresKHR(build, ranges);
    recordBarrier(commands);
}

} // namespace phiscope::gpu::vulkan
