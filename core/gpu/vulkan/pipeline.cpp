#include "core/gpu/vulkan/pipeline.h"

#include "core/gpu/job/admission.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::gpu::vulkan {
namespace {

void requireWithin(std::size_t needed, std::size_t limit, std::string_view what) {
    if (needed > limit) {
        throw CannotRun(fmt::format("it needs {} {}, and the device allows {}", needed, what, limit));
    }
}

std::size_t countDescriptors(const Job& job, std::initializer_list<DescriptorKind> kinds) {
    std::size_t count = 0;
    for (const Binding& binding : job.bindings) {
        count += std::ranges::count(kinds, binding.kind) * binding.resources.size();
    }
    return count;
}

void checkLimits(const vk::PhysicalDeviceLimits& limits, const Job& job) {
    using enum DescriptorKind;
    requireWithin(countDescriptors(job, {UniformBuffer}), limits.maxPerStageDescriptorUniformBuffers,
                  "uniform buffers");
    requireWithin(countDescriptors(job, {StorageBuffer}), limits.maxPerStageDescriptorStorageBuffers,
                  "storage buffers");
    requireWithin(countDescriptors(job, {Sampler, CombinedImageSampler}), limits.maxPerStageDescriptorSamplers,
                  "samplers");
    requireWithin(countDescriptors(job, {SampledImage, CombinedImageSampler, UniformTexelBuffer}),
                  limits.maxPerStageDescriptorSampledImages, "textures");
    requireWithin(countDescriptors(job, {StorageImage, StorageTexelBuffer}), limits.maxPerStageDescriptorStorageImages,
                  "storage images");
    requireWithin(countDescriptors(job, {InputAttachment}), limits.maxPerStageDescriptorInputAttachments,
                  "input attachments");
    if (job.pushConstantBuffer) {
        requireWithin(job.buffers[*job.pushConstantBuffer].bytes.size(), limits.maxPushConstantsSize,
                      "bytes of push constants");
    }
    requireWithin(job.workgroup.count(), limits.maxComputeWorkGroupInvocations, "invocations in a workgroup");
    requireWithin(job.workgroup.width, limits.maxComputeWorkGroupSize[0], "invocations along a workgroup's x");
    requireWithin(job.workgroup.height, limits.maxComputeWorkGroupSize[1], "invocations along a workgroup's y");
    requireWithin(job.workgroup.depth, limits.maxComputeWorkGroupSize[2], "invocations along a workgroup's z");
    if (job.draw) {
        requireWithin(job.draw->locationCount, limits.maxFragmentInputComponents / 4, "locations between its stages");
        for (const Attribute& attribute : job.draw->attributes) {
            requireWithin(attribute.location + 1ULL, limits.maxVertexInputAttributes, "vertex attributes");
        }
        for (const Target& target : job.draw->targets) {
            requireWithin(target.location + 1ULL, limits.maxColorAttachments, "colour attachments");
        }
    }
}

std::vector<vk::raii::DescriptorSetLayout> makeSetLayouts(const Context& context, const Job& job) {
    std::vector<std::vector<vk::DescriptorSetLayoutBinding>> sets;
    for (const Binding& binding : job.bindings) {
        const vk::ShaderStageFlags stages =
            binding.kind == DescriptorKind::InputAttachment ? vk::ShaderStageFlagBits::eFragment : stagesOf(job);
        sets.resize(std::max<std::size_t>(sets.size(), binding.slot.set + 1));
        sets[binding.slot.set].emplace_back(binding.slot.binding, toVulkan(binding.kind),
                                            static_cast<std::uint32_t>(binding.resources.size()), stages);
    }
    std::vector<vk::raii::DescriptorSetLayout> layouts;
    for (const auto& bindings : sets) {
        layouts.emplace_back(context.device, vk::DescriptorSetLayoutCreateInfo({}, bindings));
    }
    return layouts;
}

// Every image stays in the general layout, which all uses accept.
vk::raii::RenderPass makeRenderPass(const Context& context, const Job& job) {
    constexpr vk::ImageLayout general = vk::ImageLayout::eGeneral;
    std::vector<vk::AttachmentDescription> attachments;
    for (const std::uint32_t index : attachedImages(job)) {
        const Image& image = job.images[index];
        attachments.emplace_back(vk::AttachmentDescriptionFlags(), toVulkan(image.format), vk::SampleCountFlagBits::e1,
                                 vk::AttachmentLoadOp::eLoad, vk::AttachmentStoreOp::eStore,
                                 vk::AttachmentLoadOp::eDontCare, vk::AttachmentStoreOp::eDontCare, general, general);
    }
    std::uint32_t next = 0;
    const auto attach = [&](std::vector<vk::AttachmentReference>& references, std::size_t at) {
        references.resize(std::max(references.size(), at + 1), {VK_ATTACHMENT_UNUSED, general});
        references[at].attachment = next++;
    };
    std::vector<vk::AttachmentReference> colours;
    for (const Target& target : job.draw->targets) {
        attach(colours, target.location);
    }
    const vk::AttachmentReference depth(next++, general);
    std::vector<vk::AttachmentReference> inputs;
    for (const Binding& binding : job.bindings) {
        if (binding.kind == DescriptorKind::InputAttachment) {
            for (std::size_t element = 0; element < binding.resources.size(); ++element) {
                attach(inputs, binding.attachmentIndex + element);
            }
        }
    }
    const vk::SubpassDescription subpass({}, vk::PipelineBindPoint::eGraphics, inputs, colours, {}, &depth);
    return {context.device, vk::RenderPassCreateInfo({}, attachments, subpass)};
}

vk::raii::Pipeline makeGraphics(const Context& context, const Draw& draw, vk::GraphicsPipelineCreateInfo info) {
    std::vector<vk::VertexInputBindingDescription> streams;
    std::vector<vk::VertexInputAttributeDescription> attributes;
    for (const Attribute& attribute : draw.attributes) {
        const vk::Format format = toVulkan(attribute.format);
        if (!(context.physical.getFormatProperties(format).bufferFeatures & vk::FormatFeatureFlagBits::eVertexBuffer)) {
            throw CannotRun(fmt::format("the device lacks vertex attributes of format {}", vk::to_string(format)));
        }
        const auto stream = static_cast<std::uint32_t>(streams.size());
        streams.emplace_back(stream, static_cast<std::uint32_t>(attribute.format.size()));
        attributes.emplace_back(attribute.location, stream, format, 0);
    }
    std::vector<vk::PipelineColorBlendAttachmentState> masks;
    for (const Target& target : draw.targets) {
        masks.resize(std::max<std::size_t>(masks.size(), target.location + 1));
        masks[target.location].colorWriteMask = vk::ColorComponentFlags(target.channels);
    }
    const vk::PipelineVertexInputStateCreateInfo input({}, streams, attributes);
    const vk::PipelineInputAssemblyStateCreateInfo assembly({}, vk::PrimitiveTopology::eTriangleList);
    const vk::PipelineViewportStateCreateInfo viewport({}, 1, nullptr, 1, nullptr);
    const auto raster = vk::PipelineRasterizationStateCreateInfo().setLineWidth(1).setCullMode(
        draw.cullsBackFaces ? vk::CullModeFlagBits::eBack : vk::CullModeFlagBits::eNone);
    const vk::PipelineMultisampleStateCreateInfo multisample;
    const vk::PipelineDepthStencilStateCreateInfo depth({}, VK_TRUE, VK_TRUE, vk::CompareOp::eLessOrEqual);
    const auto blend = vk::PipelineColorBlendStateCreateInfo().setAttachments(masks);
    const std::array dynamicStates{vk::DynamicState::eViewport, vk::DynamicState::eScissor};
    const vk::PipelineDynamicStateCreateInfo dynamic({}, dynamicStates);
    info.setPVertexInputState(&input)
        .setPInputAssemblyState(&assembly)
        .setPViewportState(&viewport)
        .setPRasterizationState(&raster)
        .setPMultisampleState(&multisample)
        .setPDepthStencilState(&depth)
        .setPColorBlendState(&blend)
        .setPDynamicState(&dynamic);
    return {context.device, nullptr, info};
}

Words wordsToCompile(const Program& program, const Job& job, std::optional<Guards> guards) {
    std::optional<Program> safe = guards ? guarded(program, job, *guards) : std::nullopt;
    if (!safe) {
        return program.words;
    }
    try {
        requireVulkanValid(spirv::Module(safe->words));
    } catch (const InvalidModule& fault) {
        throw CannotRun(fmt::format("it cannot be made safe for this device, as when a loop lies in another's continue "
                                    "construct; choose a CPU device such as lavapipe. With guards it is {}",
                                    fault.what()));
    }
    return std::move(safe->words);
}

} // namespace

void requireRoomFor(const vk::PhysicalDeviceLimits& limits, const Job& job) {
    requireWithin(job.groups.width, limits.maxComputeWorkGroupCount[0], "workgroups along x");
    requireWithin(job.groups.height, limits.maxComputeWorkGroupCount[1], "workgroups along y");
    requireWithin(job.groups.depth, limits.maxComputeWorkGroupCount[2], "workgroups along z");
    for (const Binding& binding : job.bindings) {
        if (binding.kind != DescriptorKind::StorageBuffer) {
            continue;
        }
        for (const std::uint32_t buffer : binding.resources) {
            requireWithin(job.buffers.at(buffer).bytes.size(), limits.maxStorageBufferRange,
                          "bytes in a storage buffer");
        }
    }
}

std::vector<std::uint32_t> attachedImages(const Job& job) {
    std::vector<std::uint32_t> images;
    if (!job.draw) {
        return images;
    }
    for (const Target& target : job.draw->targets) {
        images.push_back(target.image);
    }
    images.push_back(job.draw->depthImage);
    for (const Binding& binding : job.bindings) {
        if (binding.kind == DescriptorKind::InputAttachment) {
            images.insert(images.end(), binding.resources.begin(), binding.resources.end());
        }
    }
    return images;
}

vk::ShaderStageFlags stagesOf(const Job& job) {
    vk::ShaderStageFlags stages;
    for (const Program& program : job.programs) {
        stages |= toVulkan(program.stage);
    }
    return stages;
}

Pipeline::Pipeline(const Context& context, const Job& job, std::optional<Guards> guards,
                   vk::PipelineCreateFlags flags) {
    for (const Program& program : job.programs) {
        context.features.admit(program, job.workgroup);
    }
    checkLimits(context.features.limits(), job);

    setLayouts = makeSetLayouts(context, job);
    for (const vk::raii::DescriptorSetLayout& setLayout : setLayouts) {
        setLayoutHandles.push_back(*setLayout);
    }
    std::vector<vk::PushConstantRange> pushed;
    if (job.pushConstantBuffer) {
        pushed.emplace_back(stagesOf(job), 0,
                            static_cast<std::uint32_t>(job.buffers[*job.pushConstantBuffer].bytes.size()));
    }
    layout = vk::raii::PipelineLayout(context.device, vk::PipelineLayoutCreateInfo({}, setLayoutHandles, pushed));

    std::vector<vk::raii::ShaderModule> modules;
    std::vector<vk::PipelineShaderStageCreateInfo> stages;
    for (const Program& program : job.programs) {
        const Words words = wordsToCompile(program, job, guards);
        modules.emplace_back(context.device, vk::ShaderModuleCreateInfo({}, words));
        stages.push_back({{}, toVulkan(program.stage), *modules.back(), program.entry.c_str()});
    }
    if (job.draw) {
        renderPass = makeRenderPass(context, job);
        vk::GraphicsPipelineCreateInfo info;
        info.setFlags(flags).setStages(stages).setLayout(*layout).setRenderPass(*renderPass);
        handle = makeGraphics(context, *job.draw, info);
    } else {
        handle =
            vk::raii::Pipeline(context.device, nullptr, vk::ComputePipelineCreateInfo(flags, stages.at(0), *layout));
    }
}

std::string Pipeline::key(const Job& job) {
    std::string key;
    const auto add = [&](auto... numbers) { ((key += fmt::format("{},", static_cast<std::uint64_t>(numbers))), ...); };
    for (const Program& program : job.programs) {
        add(program.stage, program.words.size(), program.entry.size());
        key.append(reinterpret_cast<const char*>(program.words.data()), program.words.size() * sizeof(std::uint32_t));
        key += program.entry;
    }
    add(job.pushConstantBuffer ? job.buffers[*job.pushConstantBuffer].bytes.size() : 0, job.bindings.size());
    for (const Binding& binding : job.bindings) {
        add(binding.slot.set, binding.slot.binding, binding.kind, binding.resources.size(), binding.attachmentIndex);
    }
    if (job.draw) {
        add(job.draw->attributes.size(), job.draw->targets.size(), job.draw->cullsBackFaces);
        for (const Attribute& attribute : job.draw->attributes) {
            add(attribute.location, toVulkan(attribute.format));
        }
        for (const Target& target : job.draw->targets) {
            add(target.location, target.channels);
        }
        for (const std::uint32_t image : attachedImages(job)) {
            add(toVulkan(job.images[image].format));
        }
    }
    return key;
}

} // namespace phiscope::gpu::vulkan
