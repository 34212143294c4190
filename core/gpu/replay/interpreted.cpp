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

/// The interpreter keeps 32 bits a channel, where the format rounds and clamps.
Bytes storedTexels(Format format, std::span<const eval::Texel> texels) {
    Bytes bytes;
    for (const eval::Texel& texel : texels) {
        appendTexel(format, numbersOfTexel(texel, format.scalar), bytes);
    }
    return bytes;
}

eval::Texel interpretedTexel(Format format, std::span<const std::uint8_t> bytes) {
    Texel numbers = readTexel(format, bytes);
    numbers[3] = format.channels < 4 ? 1 : numbers[3];
    eval::Texel texel;
    std::ranges::transform(numbers, texel.begin(), [&](double number) {
        return format.scalar.isInteger() ? static_cast<std::uint32_t>(static_cast<std::int64_t>(number))
                                         : std::bit_cast<std::uint32_t>(static_cast<float>(number));
    });
    return texel;
}

eval::Texture textureOfBuffer(const Buffer& buffer) {
    const auto width = static_cast<std::uint32_t>(buffer.bytes.size() / buffer.format.size());
    return textureOf({.format = buffer.format, .extent = {width}, .texels = buffer.bytes}, false);
}

/// A binding, and the slot at which the interpreted module looks for it.
struct Bound {
    Slot slot;
    const Binding* binding = nullptr;
};

std::vector<Bound> boundIn(const Job& job) {
    std::vector<Bound> all;
    all.reserve(job.bindings.size());
    for (const Binding& binding : job.bindings) {
        all.push_back({binding.slot, &binding});
    }
    return all;
}

std::vector<Bound> boundIn(const Plan& plan) {
    std::vector<Bound> all;
    all.reserve(plan.boundAt.size());
    for (const auto& [key, slot] : plan.boundAt) {
        all.push_back({key.slot, &*std::ranges::find(plan.job.bindings, slot, &Binding::slot)});
    }
    return all;
}

/// What addresses point into are a job's first buffers.
std::size_t addressedCount(const Job& job) {
    std::size_t count = 0;
    for (const Buffer& buffer : job.buffers) {
        for (const Address& address : buffer.addresses) {
            count = std::max<std::size_t>(count, address.targetBuffer + 1);
        }
    }
    return count;
}

eval::Resources bindAll(const Job& job, std::span<const Bound> all, std::size_t addressed) {
    using enum DescriptorKind;
    // The interpreter has one sampler for each texture.
    const bool samplersFilter = std::ranges::none_of(
        job.bindings, [](const Binding& binding) { return binding.kind == Sampler && !binding.sampling.linear; });
    eval::Resources resources;
    for (const auto& [slot, binding] : all) {
        // The elements of a long array of images repeat a few, and each would be a copy here.
        std::map<std::uint32_t, eval::Slot> firstWithImage;
        for (std::uint32_t element = 0; element < binding->resources.size(); ++element) {
            const eval::Slot own{slot.set, slot.binding, element};
            const std::uint32_t index = binding->resources[element];
            switch (binding->kind) {
            case Sampler:
            case AccelerationStructure: break;
            case UniformBuffer:
            case StorageBuffer: resources.buffers[own] = withAddresses(job.buffers[index]); break;
            case UniformTexelBuffer:
            case StorageTexelBuffer: resources.textures[own] = textureOfBuffer(job.buffers[index]); break;
            default:
                if (const auto [first, isNew] = firstWithImage.try_emplace(index, own); !isNew) {
                    resources.sameTextures[own] = first->second;
                } else {
                    const bool linear = binding->kind == SampledImage ? samplersFilter : binding->sampling.linear;
                    resources.textures[own] = textureOf(job.images[index], linear);
                }
            }
        }
    }
    if (job.pushConstantBuffer) {
        resources.pushConstants = withAddresses(job.buffers[*job.pushConstantBuffer]);
    }
    std::ranges::transform(std::span(job.buffers).first(addressed), std::back_inserter(resources.addressed),
                           withAddresses);
    return resources;
}

Outcome readBack(const Job& job, std::span<const Bound> all, const eval::Resources& resources) {
    using enum DescriptorKind;
    Outcome outcome{.device = "the interpreter"};
    for (const Buffer& buffer : job.buffers) {
        outcome.buffers.push_back(buffer.readBack ? buffer.bytes : Bytes());
    }
    for (const Image& image : job.images) {
        Bytes& texels = outcome.images.emplace_back(image.readBack ? image.texels : Bytes());
        texels.resize(image.readBack ? image.extent.count() * image.layers * image.format.size() : 0);
    }
    std::ranges::copy(resources.addressed, outcome.buffers.begin());
    for (const auto& [slot, binding] : all) {
        // Later elements of a long array repeat the first few, so the first has the last word.
        for (auto element = static_cast<std::uint32_t>(binding->resources.size()); element-- > 0;) {
            const eval::Slot own{slot.set, slot.binding, element};
            const std::uint32_t index = binding->resources[element];
            const auto texture = resources.textures.find(own);
            const bool hasTexture = texture != resources.textures.end();
            if (binding->kind == StorageBuffer && job.buffers[index].readBack) {
                outcome.buffers[index] = resources.buffers.at(own);
            } else if (binding->kind == StorageTexelBuffer && job.buffers[index].readBack && hasTexture) {
                outcome.buffers[index] = storedTexels(job.buffers[index].format, texture->second.texels);
            } else if (binding->kind == StorageImage && job.images[index].readBack && hasTexture) {
                const Image& image = job.images[index];
                const std::size_t firstLevel =
                    std::min(image.extent.count() * image.layers, texture->second.texels.size());
                outcome.images[index] = storedTexels(image.format, std::span(texture->second.texels).first(firstLevel));
            }
        }
    }
    return outcome;
}

} // namespace

Texel numbersOfTexel(const eval::Texel& texel, Scalar channel) {
    const Scalar kept = channel.isInteger() ? Scalar{channel.numeric, 32} : Scalar();
    return readTexel({kept, 4}, std::bit_cast<std::array<std::uint8_t, sizeof texel>>(texel));
}

Texel numbersOfOutput(const eval::Numbers& numbers, Scalar scalar) {
    Texel texel{};
    for (unsigned lane = 0; lane < numbers.shape.lanes; ++lane) {
        if (numbers.shape.kind == eval::Kind::Float) {
            texel[lane] = numbers.asFloat(lane);
        } else if (scalar.numeric == Numeric::Int) {
            texel[lane] = static_cast<double>(numbers.asSigned(lane));
        } else {
            texel[lane] = static_cast<double>(numbers.asUnsigned(lane));
        }
    }
    return texel;
}

eval::Texture textureOf(const Image& image, bool linear) {
    // As many as a device's multisampled image is made with.
    constexpr std::uint32_t samples = 4;
    eval::Texture texture{.width = image.extent.width,
                          .height = image.extent.height,
                          .levels = image.levels,
                          .linear = linear,
                          .depth = image.extent.depth,
                          .layers = image.layers,
                          .samples = image.shape.multisampled ? samples : 1};
    const Format format = image.format;
    if (image.texels.empty()) {
        const std::uint32_t bits = image.clearBits;
        Bytes cleared;
        appendTexel(format, numbersOfTexel({bits, bits, bits, bits}, format.scalar), cleared);
        texture.texels.assign(image.extent.count() * image.layers, interpretedTexel(format, cleared));
    }
    for (std::size_t at = 0; at + format.size() <= image.texels.size(); at += format.size()) {
        texture.texels.push_back(interpretedTexel(format, std::span(image.texels).subspan(at)));
    }
    return texture;
}

eval::Resources resourcesOf(const Plan& plan, const Interface& interface) {
    return bindAll(plan.job, boundIn(plan), interface.pointees.size());
}

eval::Resources resourcesOf(const Job& job) {
    return bindAll(job, boundIn(job), addressedCount(job));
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
    return vertexInputs(plan.job, interface, vertex);
}

eval::Varyings vertexInputs(const Job& job, const Interface& interface, std::uint32_t vertex) {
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
                                {SampleMask, eval::Numbers::integers({!quad.helpers[lane]})},
                                {HelperInvocation, eval::Numbers::integers({quad.helpers[lane]})}};
        for (const Quad::Input& input : quad.inputs) {
            setVarying(lanes[lane], input.varying, input.lanes[lane]);
        }
    }
    return lanes;
}

Outcome outcomeOf(const Plan& plan, const eval::Resources& resources) {
    return readBack(plan.job, boundIn(plan), resources);
}

Outcome outcomeOf(const Job& job, const eval::Resources& resources) {
    return readBack(job, boundIn(job), resources);
}

Outcome interpretDispatch(const ir::Module& module, const Shader& shader, const Plan& plan, eval::RunOptions options) {
    eval::Resources resources = resourcesOf(plan, shader.interface());
    const Extent groups = plan.job.groups;
    options.workgroupCount = {groups.width, groups.height, groups.depth};
    eval::runDispatch(module, resources, options);
    return outcomeOf(plan, resources);
}

} // namespace phiscope::gpu
