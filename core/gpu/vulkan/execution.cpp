#include "core/gpu/vulkan/execution.h"

#include "core/gpu/vulkan/memory.h"

#include <algorithm>
#include <cstring>
#include <list>

namespace phiscope::gpu::vulkan {
namespace {

vk::BufferUsageFlags bufferUsage(DescriptorKind kind) {
    using enum vk::BufferUsageFlagBits;
    switch (kind) {
    case DescriptorKind::UniformBuffer: return eUniformBuffer;
    case DescriptorKind::StorageBuffer: return eStorageBuffer;
    case DescriptorKind::UniformTexelBuffer: return eUniformTexelBuffer;
    case DescriptorKind::StorageTexelBuffer: return eStorageTexelBuffer;
    case DescriptorKind::AccelerationStructure: return eAccelerationStructureBuildInputReadOnlyKHR;
    default: return {};
    }
}

vk::ImageUsageFlags imageUsage(DescriptorKind kind) {
    using enum vk::ImageUsageFlagBits;
    switch (kind) {
    case DescriptorKind::SampledImage:
    case DescriptorKind::CombinedImageSampler: return eSampled;
    case DescriptorKind::StorageImage: return eStorage;
    case DescriptorKind::InputAttachment: return eInputAttachment;
    default: return {};
    }
}

vk::SamplerCreateInfo samplerInfo(Sampling sampling) {
    const vk::Filter filter = sampling.linear ? vk::Filter::eLinear : vk::Filter::eNearest;
    vk::SamplerCreateInfo info({}, filter, filter,
                               sampling.linear ? vk::SamplerMipmapMode::eLinear : vk::SamplerMipmapMode::eNearest);
    return info.setCompareEnable(sampling.compares ? VK_TRUE : VK_FALSE)
        .setCompareOp(vk::CompareOp::eLessOrEqual)
        .setMaxLod(VK_LOD_CLAMP_NONE);
}

/// Owns what one run needs.
class Execution {
public:
    Execution(const Context& context, const Pipeline& pipeline, const Job& job)
        : context_(context), pipeline_(pipeline), job_(job),
          commandPool_(context.device, vk::CommandPoolCreateInfo({}, context.queueFamily)),
          commands_(std::move(
              vk::raii::CommandBuffers(context.device, {*commandPool_, vk::CommandBufferLevel::ePrimary, 1})[0])) {}

    Outcome run() {
        commands_.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
        createBuffers();
        createImages();
        recordBarrier(commands_);
        bind();
        if (job_.draw) {
            recordDraw(*job_.draw);
        } else {
            commands_.dispatch(job_.groups.width, job_.groups.height, job_.groups.depth);
        }
        recordBarrier(commands_);
        for (std::size_t index = 0; index < images_.size(); ++index) {
            if (job_.images[index].readBack) {
                images_[index].recordDownload(commands_);
            }
        }
        recordBarrier(commands_);
        commands_.end();

        const vk::raii::Queue queue(context_.device, context_.queueFamily, 0);
        queue.submit(vk::SubmitInfo().setCommandBuffers(*commands_));
        queue.waitIdle();
        return readBack();
    }

private:
    template <class Flags>
    std::vector<Flags> usageByBindings(std::size_t count, Flags (*usageOf)(DescriptorKind)) const {
        std::vector<Flags> usages(count);
        for (const Binding& binding : job_.bindings) {
            if (const Flags usage = usageOf(binding.kind)) {
                for (const std::uint32_t resource : binding.resources) {
                    usages.at(resource) |= usage;
                }
            }
        }
        return usages;
    }

    void createBuffers() {
        const auto usages = usageByBindings(job_.buffers.size(), bufferUsage);
        for (std::size_t index = 0; index < usages.size(); ++index) {
            const Bytes& bytes = job_.buffers[index].bytes;
            buffers_.emplace_back(context_, bytes.size(), usages[index] | vk::BufferUsageFlagBits::eVertexBuffer);
            std::ranges::copy(bytes, buffers_.back().bytes().begin());
        }
        for (std::size_t index = 0; index < usages.size(); ++index) {
            for (const Address& place : job_.buffers[index].addresses) {
                const vk::DeviceAddress address = buffers_.at(place.targetBuffer).address() + place.targetOffset;
                std::memcpy(buffers_[index].bytes().subspan(place.offset).data(), &address, sizeof address);
            }
        }
    }

    void createImages() {
        auto usages = usageByBindings(job_.images.size(), imageUsage);
        if (job_.draw) {
            usages.at(job_.draw->depthImage) |= vk::ImageUsageFlagBits::eDepthStencilAttachment;
            for (const Target& target : job_.draw->targets) {
                usages.at(target.image) |= vk::ImageUsageFlagBits::eColorAttachment;
            }
        }
        for (std::size_t index = 0; index < usages.size(); ++index) {
            images_.emplace_back(context_, job_.images[index], usages[index]).recordUpload(commands_);
        }
    }

    void bind() {
        const auto point = job_.draw ? vk::PipelineBindPoint::eGraphics : vk::PipelineBindPoint::eCompute;
        if (!job_.bindings.empty()) {
            allocateSets();
            for (const Binding& binding : job_.bindings) {
                writeDescriptors(binding);
            }
            for (std::uint32_t set = 0; set < sets_.size(); ++set) {
                commands_.bindDescriptorSets(point, *pipeline_.layout, set, *sets_[set], {});
            }
        }
        commands_.bindPipeline(point, *pipeline_.handle);
        if (job_.pushConstantBuffer) {
            const std::span<std::uint8_t> bytes = buffers_[*job_.pushConstantBuffer].bytes();
            commands_.pushConstants<std::uint8_t>(*pipeline_.layout, stagesOf(job_), 0,
                                                  {static_cast<std::uint32_t>(bytes.size()), bytes.data()});
        }
    }

    void allocateSets() {
        std::vector<vk::DescriptorPoolSize> sizes;
        for (const Binding& binding : job_.bindings) {
            sizes.emplace_back(toVulkan(binding.kind), static_cast<std::uint32_t>(binding.resources.size()));
        }
        descriptorPool_ = vk::raii::DescriptorPool(
            context_.device,
            vk::DescriptorPoolCreateInfo(vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet,
                                         static_cast<std::uint32_t>(pipeline_.setLayouts.size()), sizes));
        sets_ = vk::raii::DescriptorSets(context_.device, {*descriptorPool_, pipeline_.setLayoutHandles});
    }

    void writeDescriptors(const Binding& binding) {
        using enum DescriptorKind;
        vk::DescriptorImageInfo image({}, {}, vk::ImageLayout::eGeneral);
        vk::DescriptorBufferInfo buffer({}, 0, VK_WHOLE_SIZE);
        vk::WriteDescriptorSetAccelerationStructureKHR scene;
        vk::WriteDescriptorSet write(*sets_[binding.slot.set], binding.slot.binding, 0, 1, toVulkan(binding.kind),
                                     &image, &buffer);
        if (binding.kind == Sampler || binding.kind == CombinedImageSampler) {
            image.sampler = *samplers_.emplace_back(context_.device, samplerInfo(binding.sampling));
        } else if (binding.kind == AccelerationStructure) {
            if (!context_.features.hasExtension(VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME)) {
                throw CannotRun("the device lacks acceleration structures");
            }
            scene.setAccelerationStructures(
                scenes_.emplace_back(context_, buffers_[binding.resources[0]], commands_).handle());
            write.pNext = &scene;
        }
        for (const std::uint32_t resource : binding.resources) {
            if (imageUsage(binding.kind)) {
                image.imageView = images_[resource].view();
            } else if (binding.kind == UniformTexelBuffer || binding.kind == StorageTexelBuffer) {
                const vk::BufferViewCreateInfo view({}, buffers_[resource].handle(),
                                                    toVulkan(job_.buffers[resource].format), 0, VK_WHOLE_SIZE);
                write.pTexelBufferView = &*texelViews_.emplace_back(context_.device, view);
            } else if (bufferUsage(binding.kind)) {
                buffer.buffer = buffers_[resource].handle();
                const vk::DeviceSize limit = context_.features.limits().maxUniformBufferRange;
                const bool tooLong = binding.kind == UniformBuffer && buffers_[resource].bytes().size() > limit;
                buffer.range = tooLong ? limit : VK_WHOLE_SIZE;
            }
            context_.device.updateDescriptorSets(write, {});
            ++write.dstArrayElement;
        }
    }

    void recordDraw(const Draw& draw) {
        const Extent size = job_.images[draw.depthImage].extent;
        std::vector<vk::ImageView> views;
        for (const std::uint32_t image : attachedImages(job_)) {
            views.push_back(images_[image].view());
        }
        framebuffer_ = vk::raii::Framebuffer(
            context_.device, vk::FramebufferCreateInfo({}, *pipeline_.renderPass, views, size.width, size.height, 1));
        const vk::Rect2D area({}, {size.width, size.height});
        commands_.beginRenderPass({*pipeline_.renderPass, *framebuffer_, area}, vk::SubpassContents::eInline);
        commands_.setViewport(
            0, vk::Viewport(0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1));
        commands_.setScissor(0, area);
        for (std::uint32_t stream = 0; stream < draw.attributes.size(); ++stream) {
            commands_.bindVertexBuffers(stream, buffers_[draw.attributes[stream].buffer].handle(), vk::DeviceSize{0});
        }
        commands_.draw(draw.vertexCount, 1, 0, 0);
        commands_.endRenderPass();
    }

    [[nodiscard]] Outcome readBack() const {
        Outcome outcome{{}, {}, context_.info.name, context_.features.subgroupSize()};
        for (std::size_t index = 0; index < buffers_.size(); ++index) {
            const std::span<std::uint8_t> bytes = buffers_[index].bytes();
            outcome.buffers.push_back(job_.buffers[index].readBack ? Bytes(bytes.begin(), bytes.end()) : Bytes());
        }
        for (std::size_t index = 0; index < images_.size(); ++index) {
            outcome.images.push_back(job_.images[index].readBack ? images_[index].downloaded() : Bytes());
        }
        return outcome;
    }

    const Context& context_;
    const Pipeline& pipeline_;
    const Job& job_;
    std::vector<HostBuffer> buffers_;
    std::vector<DeviceImage> images_;
    std::list<RayScene> scenes_;
    std::vector<vk::raii::Sampler> samplers_;
    std::vector<vk::raii::BufferView> texelViews_;
    vk::raii::Framebuffer framebuffer_ = nullptr;
    vk::raii::DescriptorPool descriptorPool_ = nullptr;
    std::vector<vk::raii::DescriptorSet> sets_;
    vk::raii::CommandPool commandPool_;
    vk::raii::CommandBuffer commands_;
};

} // namespace

Outcome execute(const Context& context, const Pipeline& pipeline, const Job& job) {
    return Execution(context, pipeline, job).run();
}

} // namespace phiscope::gpu::vulkan
