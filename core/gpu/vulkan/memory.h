#pragma once

#include "core/gpu/vulkan/context.h"

namespace phiscope::gpu::vulkan {

/// Makes everything recorded so far finish before whatever follows, the host's reads included.
void recordBarrier(const vk::raii::CommandBuffer& commands);

/// A buffer that the host can read and write.
class HostBuffer {
public:
    HostBuffer(const Context& context, std::size_t size, vk::BufferUsageFlags usage);

    [[nodiscard]] vk::Buffer handle() const { return *buffer_; }
    [[nodiscard]] std::span<std::uint8_t> bytes() const { return bytes_; }
    /// 0 on a device without buffer addresses.
    [[nodiscard]] vk::DeviceAddress address() const { return address_; }

private:
    vk::raii::DeviceMemory memory_ = nullptr;
    vk::raii::Buffer buffer_ = nullptr;
    std::span<std::uint8_t> bytes_;
    vk::DeviceAddress address_ = 0;
};

/// An image in the general layout, with the buffer that its texels come and go through.
class DeviceImage {
public:
    DeviceImage(const Context& context, const Image& image, vk::ImageUsageFlags usage);

    [[nodiscard]] vk::ImageView view() const { return *view_; }
    void recordUpload(const vk::raii::CommandBuffer& commands) const;
    void recordDownload(const vk::raii::CommandBuffer& commands) const;
    /// The first level, once the download has run.
    [[nodiscard]] Bytes downloaded() const;

private:
    [[nodiscard]] std::size_t levelSize(std::uint32_t level) const;
    [[nodiscard]] vk::BufferImageCopy region(std::uint32_t level, std::size_t offset) const;

    const Image& source_;
    vk::ImageSubresourceRange range_;
    HostBuffer staging_;
    vk::raii::DeviceMemory memory_ = nullptr;
    vk::raii::Image image_ = nullptr;
    vk::raii::ImageView view_ = nullptr;
};

/// One instance of a list of triangles, for ray queries.
class RayScene {
public:
    RayScene(const Context& context, const HostBuffer& triangles, const vk::raii::CommandBuffer& commands);

    [[nodiscard]] const vk::AccelerationStructureKHR& handle() const { return *levels_.back(); }

private:
    void addLevel(const Context& context, vk::AccelerationStructureTypeKHR type,
                  const vk::AccelerationStructureGeometryKHR& geometry, std::uint32_t count,
                  const vk::raii::CommandBuffer& commands);

    std::vector<HostBuffer> buffers_;
    std::vector<vk::raii::AccelerationStructureKHR> levels_;
};

} // namespace phiscope::gpu::vulkan
