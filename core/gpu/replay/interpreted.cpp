#include "core/gpu/replay/interpreted.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace phiscope::gpu {
namespace {

/// Puts a varying's numbers in their components of its location.
void setVarying(eval::Varyings& varyings, const Varying& varying, const Texel& numbers) {
    std::array<std::uint8_t, sizeof(std::uint64_t)> bytes{};
    for (std::uint32_t at = 0; at < varying.count && varying.component + at < eval::maxLanes; ++at) {
        writeScalar(varying.scalar, numbers[at], bytes);
        varyings.locations[varying.location].bits[varying.component + at] = readBits(varying.scalar, bytes);
    }
}

eval::Bytes withAddresses(const Buffer& buffer) {
    eval::Bytes bytes = buffer.bytes;
    for (const Address& address : buffer.addresses) {
        const std::uint64_t value = eval::Resources::addressOf(address.targetBuffer, address.targetOffset);
        std::memcpy(&bytes[address.offset], &value, sizeof(value));
    }
    return bytes;
}

/// The first level. The interpreter keeps 32 bits a channel, where the image rounds and clamps.
Bytes storedTexels(const Image& image, const eval::Texture& texture) {
    const Scalar channel = image.format.scalar.isInteger() ? Scalar{image.format.scalar.numeric, 32} : Scalar();
    Bytes bytes;
    for (const eval::Texel& texel : std::span(texture.texels).first(image.extent.count() * image.layers)) {
        const auto bits = std::bit_cast<std::array<std::uint8_t, sizeof texel>>(texel);
        appendTexel(image.format, readTexel({channel, 4}, bits), bytes);
    }
    return bytes;
}

} // namespace

eval::Texture textureOf(const Image& image, bool linear) {
    eval::Texture texture{image.extent.width, image.extent.height, image.levels, {}, linear};
    const Format format = image.format;
    for (std::size_t at = 0; at < image.texels.size(); at += format.size()) {
        Texel numbers = readTexel(format, std::span(image.texels).subspan(at));
        numbers[3] = format.channels < 4 ? 1 : numbers[3];
        std::ranges::transform(numbers, texture.texels.emplace_back().begin(), [&](double number) {
            return format.scalar.isInteger() ? static_cast<std::uint32_t>(static_cast<std::int64_t>(number))
                                             : std::bit_cast<std::uint32_t>(static_cast<float>(number));
        });
    }
    return texture;
}

eval::Resources resourcesOf(const Plan& plan, const Interface& interface) {
    using enum DescriptorKind;
    // The elements of a long array of descriptors repeat a few resources, and each would be a copy here.
    constexpr std::uint32_t mostElements = 64;
    const Job& job = plan.job;
    // The interpreter has one sampler for each texture.
    const bool samplersFilter = std::ranges::none_of(
        job.bindings, [](const Binding& binding) { return binding.kind == Sampler && !binding.sampling.linear; });
    eval::Resources resources;
    for (const auto& [key, slot] : plan.boundAt) {
        const Binding& binding = *std::ranges::find(job.bindings, slot, &Binding::slot);
        for (std::uint32_t element = 0; element < binding.resources.size(); ++element) {
            const eval::Slot own{key.slot.set, key.slot.binding, element};
            const std::uint32_t index = binding.resources[element];
            if (key.kind == UniformBuffer || key.kind == StorageBuffer) {
                resources.buffers[own] = withAddresses(job.buffers[index]);
            } else if (element < mostElements && key.shape == ImageShape() &&
                       (key.kind == SampledImage || key.kind == CombinedImageSampler || key.kind == StorageImage)) {
                resources.textures[own] =
                    textureOf(job.images[index], key.kind == SampledImage ? samplersFilter : binding.sampling.linear);
            }
        }
    }
    if (job.pushConstantBuffer) {
        resources.pushConstants = withAddresses(job.buffers[*job.pushConstantBuffer]);
    }
    // Pointees are a job's first buffers.
    std::ranges::transform(std::span(job.buffers).first(interface.pointees.size()),
                           std::back_inserter(resources.addressed), withAddresses);
    return resources;
}

eval::RunOptions runOptionsFor(const Shader& shader, const Inputs& inputs, const Plan& plan) {
    const Extent groups = plan.job.groups;
    eval::RunOptions options{.entryPoint = shader.entry().name};
    options.workgroupCount = {groups.width, groups.height, groups.depth};
    for (const auto& [key, value] : inputs.values) {
        if (key.kind == InputKind::SpecConstant) {
            options.specValues[key.offset] = value.at(0);
        }
    }
    return options;
}

eval::Varyings vertexInputs(const Plan& plan, const Interface& interface, std::uint32_t vertex) {
    const Job& job = plan.job;
    eval::Varyings inputs{.builtIns = {{spv::BuiltIn::VertexIndex, eval::Numbers::integers({vertex})}}};
    for (const Attribute& attribute : job.draw.value().attributes) {
        const Texel packed = readTexel(
            attribute.format, std::span(job.buffers[attribute.buffer].bytes).subspan(vertex * attribute.format.size()));
        for (const Varying& varying : interface.inputs) {
            if (varying.location == attribute.location) {
                Texel own{};
                std::copy(packed.begin() + varying.component / (varying.scalar.bits == 64 ? 2 : 1), packed.end(),
                          own.begin());
                setVarying(inputs, varying, own);
            }
        }
    }
    return inputs;
}

std::array<eval::Varyings, 4> fragmentInputs(const Quad& quad) {
    using enum spv::BuiltIn;
    std::array<eval::Varyings, 4> lanes;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        const auto [x, y, z, w] = quad.fragCoord[lane];
        lanes[lane].builtIns = {{FragCoord, eval::Numbers::floats({x, y, z, w})},
                                {FrontFacing, eval::Numbers::integers({quad.frontFacing})},
                                {SamplePosition, eval::Numbers::floats({0.5, 0.5})},
                                {SampleMask, eval::Numbers::integers({1})}};
        for (const Quad::Input& input : quad.inputs) {
            setVarying(lanes[lane], input.varying, input.lanes[lane]);
        }
    }
    return lanes;
}

Outcome outcomeOf(const Plan& plan, const eval::Resources& resources) {
    const Job& job = plan.job;
    Outcome outcome{.device = "the interpreter"};
    for (const Buffer& buffer : job.buffers) {
        outcome.buffers.push_back(buffer.readBack ? buffer.bytes : Bytes());
    }
    for (const Image& image : job.images) {
        Bytes& texels = outcome.images.emplace_back(image.readBack ? image.texels : Bytes());
        texels.resize(image.readBack ? image.extent.count() * image.layers * image.format.size() : 0);
    }
    std::ranges::copy(resources.addressed, outcome.buffers.begin());
    for (const auto& [key, slot] : plan.boundAt) {
        const Words& bound = std::ranges::find(job.bindings, slot, &Binding::slot)->resources;
        // Later elements of a long array repeat the first few, so the first has the last word.
        for (auto element = static_cast<std::uint32_t>(bound.size()); element-- > 0;) {
            const eval::Slot own{key.slot.set, key.slot.binding, element};
            const std::uint32_t index = bound[element];
            if (key.kind == DescriptorKind::StorageBuffer && job.buffers[index].readBack) {
                outcome.buffers[index] = resources.buffers.at(own);
            } else if (key.kind == DescriptorKind::StorageImage && job.images[index].readBack &&
                       resources.textures.contains(own)) {
                outcome.images[index] = storedTexels(job.images[index], resources.textures.at(own));
            }
        }
    }
    return outcome;
}

Outcome interpretDispatch(const ir::Module& module, const Shader& shader, const Plan& plan, eval::RunOptions options) {
    eval::Resources resources = resourcesOf(plan, shader.interface());
    const Extent groups = plan.job.groups;
    for (std::uint32_t z = 0; z < groups.depth; ++z) {
        for (std::uint32_t y = 0; y < groups.height; ++y) {
            for (std::uint32_t x = 0; x < groups.width; ++x) {
                options.workgroup = {x, y, z};
                eval::runWorkgroup(module, resources, options);
            }
        }
    }
    return outcomeOf(plan, resources);
}

} // namespace phiscope::gpu
