#pragma once

#include "core/gpu/patch/guard.h"
#include "core/gpu/vulkan/context.h"

namespace phiscope::gpu::vulkan {

/// The job's images that its render pass attaches, in order: targets, depth, input attachments.
std::vector<std::uint32_t> attachedImages(const Job& job);

/// The stages that the job's descriptors and push constants are visible to.
vk::ShaderStageFlags stagesOf(const Job& job);

/// Throws CannotRun for sizes that are no part of a pipeline: those of buffers and of the dispatch.
void requireRoomFor(const vk::PhysicalDeviceLimits& limits, const Job& job);

/// A job's shaders compiled, with the layouts they were compiled against.
struct Pipeline {
    /// With no guards it must not run.
    Pipeline(const Context& context, const Job& job, std::optional<Guards> guards, vk::PipelineCreateFlags flags = {});

    /// Equal for jobs that can share a pipeline.
    static std::string key(const Job& job);

    std::vector<vk::raii::DescriptorSetLayout> setLayouts;
    std::vector<vk::DescriptorSetLayout> setLayoutHandles;
    vk::raii::PipelineLayout layout = nullptr;
    vk::raii::RenderPass renderPass = nullptr;
    vk::raii::Pipeline handle = nullptr;
};

} // namespace phiscope::gpu::vulkan
