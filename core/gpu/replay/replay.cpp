#include "core/gpu/replay/replay.h"

#include <fmt/format.h>

#include <bit>
#include <cfloat>
#include <cmath>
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

eval::Bytes withAddresses(const Buffer& buffer) {
    eval::Bytes bytes = buffer.bytes;
    for (const Address& address : buffer.addresses) {
        const std::uint64_t value = eval::Resources::addressOf(address.targetBuffer, address.targetOffset);
        std::memcpy(&bytes[address.offset], &value, sizeof(value));
    }
    return bytes;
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

/// Each interpolated input times `factor`.
Quad nudged(Quad quad, double factor) {
    for (Quad::Input& input : quad.inputs) {
        for (Texel& lane : input.lanes) {
            std::ranges::for_each(lane, [&](double& number) { number *= input.varying.scalar.isReal() ? factor : 1; });
        }
    }
    for (Texel& lane : quad.fragCoord) {
        std::ranges::for_each(lane, [&](double& number) { number *= factor; });
    }
    return quad;
}

bool areFarApart(const eval::Numbers& a, const eval::Numbers& b) {
    for (unsigned lane = 0; a.shape.kind == eval::Kind::Float && lane < a.shape.lanes; ++lane) {
        if (std::abs(a.asFloat(lane) - b.asFloat(lane)) > nearTolerance * std::max(1.0, std::abs(a.asFloat(lane)))) {
            return true;
        }
    }
    return a.shape.kind != eval::Kind::Float && a != b;
}

void interpretPixel(const ReplayRequest& request, const eval::Resources& resources, eval::RunOptions options,
                    Replay& replay) {
    const Quad& quad = request.quad.value();
    options.recorded = quad.lane;
    const auto run = [&](double factor) {
        eval::Resources own = resources;
        return eval::runQuad(request.module, own, fragmentInputs(nudged(quad, factor)), options)[quad.lane];
    };
    const eval::Outcome outcome = run(1);
    checkOutputs(request, outcome, replay);
    options.recording = nullptr;
    const auto movesWith = [&](double factor) {
        try {
            const eval::Outcome other = run(factor);
            return other.discarded != outcome.discarded ||
                   std::ranges::any_of(other.outputs.locations, [&](const auto& output) {
                       return areFarApart(outcome.outputs.locations.at(output.first), output.second);
                   });
        } catch (const Error&) {
            return true;
        }
    };
    replay.isUnstable = replay.counts.back() > 0 && (movesWith(1 + FLT_EPSILON) || movesWith(1 - FLT_EPSILON));
}

void interpret(const ReplayRequest& request, Replay& replay) {
    const Interface& interface = request.shader.interface();
    const Job& job = request.plan.job;
    eval::RunOptions options{
        .entryPoint = request.shader.entry().name, .recording = &replay.recording, .isCancelled = request.isCancelled};
    for (const auto& [key, value] : request.inputs.values) {
        if (key.kind == InputKind::SpecConstant) {
            options.specValues[key.offset] = value.at(0);
        }
    }
    eval::Resources resources = resourcesOf(request.plan, interface);
    const auto [x, y, z] = request.pick;
    if (interface.stage == Stage::Fragment) {
        interpretPixel(request, resources, options, replay);
    } else if (interface.stage == Stage::Vertex) {
        checkOutputs(request, eval::runVertex(request.module, resources, vertexInputs(job, interface, x), options),
                     replay);
    } else {
        const auto [width, height, depth] = job.workgroup;
        options.workgroup = {x / width, y / height, z / depth};
        options.workgroupCount = {job.groups.width, job.groups.height, job.groups.depth};
        options.recorded = (z % depth * height + y % height) * width + x % width;
        const eval::Resources before = resources;
        eval::runWorkgroup(request.module, resources, options);
        checkMemory(request, before, resources, replay);
    }
}

} // namespace

Pick lastPick(const Plan& plan, Stage stage) {
    const Job& job = plan.job;
    if (stage == Stage::Compute) {
        return {job.groups.width * job.workgroup.width - 1, job.groups.height * job.workgroup.height - 1,
                job.groups.depth * job.workgroup.depth - 1};
    }
    const Extent size = job.images[job.draw.value().depthImage].extent;
    return stage == Stage::Vertex ? Pick{job.draw.value().vertexCount - 1} : Pick{size.width - 1, size.height - 1};
}

Replay replay(const ReplayRequest& request) {
    const Pick pick = request.pick;
    const Pick last = lastPick(request.plan, request.shader.stage());
    if (pick.x > last.x || pick.y > last.y || pick.z > last.z) {
        throw CannotRun(fmt::format("the run has no invocation ({}, {}, {}): its last is ({}, {}, {})", pick.x, pick.y,
                                    pick.z, last.x, last.y, last.z));
    }
    if (request.shader.stage() == Stage::Fragment && !request.quad) {
        throw CannotRun(
            fmt::format("no triangle covers the pixel ({}, {}), so the shader does not run there", pick.x, pick.y));
    }
    Replay replay{eval::Recording(request.module)};
    try {
        interpret(request, replay);
    } catch (const Error& error) {
        replay.stop = error.diagnostic();
    }
    return replay;
}

} // namespace phiscope::gpu
