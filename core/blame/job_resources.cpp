#include "core/blame/job_resources.h"

#include "core/gpu/replay/interpreted.h"

#include <bit>
#include <cstring>

namespace phiscope::blame {
namespace {

/// The elements of a long array of descriptors repeat a few resources, and each is a copy here.
constexpr std::size_t mostBoundElements = 64;

gpu::Bytes bytesWithAddresses(const gpu::Buffer& buffer) {
    gpu::Bytes bytes = buffer.bytes;
    for (const gpu::Address& address : buffer.addresses) {
        const std::uint64_t value = eval::Resources::addressOf(address.targetBuffer, address.targetOffset);
        std::memcpy(&bytes[address.offset], &value, sizeof(value));
    }
    return bytes;
}

bool holdsBuffers(gpu::DescriptorKind kind) {
    return kind == gpu::DescriptorKind::UniformBuffer || kind == gpu::DescriptorKind::StorageBuffer;
}

bool holdsTextures(gpu::DescriptorKind kind) {
    using enum gpu::DescriptorKind;
    return kind == SampledImage || kind == CombinedImageSampler || kind == StorageImage;
}

/// Calls `visit(binding, slot, index)` for each buffer and image that the interpreter is given.
template <typename Visit>
void forEachBound(const gpu::Job& job, Visit visit) {
    for (const gpu::Binding& binding : job.bindings) {
        for (std::uint32_t element = 0; element < std::min(binding.resources.size(), mostBoundElements); ++element) {
            visit(binding, eval::Slot{binding.slot.set, binding.slot.binding, element}, binding.resources[element]);
        }
    }
}

void writeBackTexels(const gpu::Image& image, const eval::Texture& after, gpu::Bytes& texels) {
    const eval::Texture before = gpu::textureOf(image, false);
    const gpu::Scalar channel =
        image.format.scalar.isInteger() ? gpu::Scalar{image.format.scalar.numeric, 32} : gpu::Scalar();
    for (std::size_t at = 0; at < after.texels.size(); ++at) {
        if (after.texels[at] != before.texels[at]) {
            gpu::Texel texel{};
            std::ranges::transform(after.texels[at], texel.begin(), [&](std::uint32_t bits) {
                return gpu::readScalar(channel, std::bit_cast<std::array<std::uint8_t, sizeof(bits)>>(bits));
            });
            gpu::Bytes stored;
            gpu::appendTexel(image.format, texel, stored);
            std::ranges::copy(stored, std::span(texels).subspan(at * stored.size()).begin());
        }
    }
}

gpu::Bytes startingTexels(const gpu::Image& image) {
    if (!image.texels.empty()) {
        return image.texels;
    }
    gpu::Bytes texels(image.extent.count() * image.layers * image.format.size());
    for (std::size_t at = 0; at < texels.size(); at += sizeof(image.clearBits)) {
        std::memcpy(&texels[at], &image.clearBits, sizeof(image.clearBits));
    }
    return texels;
}

} // namespace

eval::Resources resourcesOfJob(const gpu::Job& job) {
    // The interpreter has one sampler for each texture.
    const bool samplersFilter = std::ranges::none_of(job.bindings, [](const gpu::Binding& binding) {
        return binding.kind == gpu::DescriptorKind::Sampler && !binding.sampling.linear;
    });
    eval::Resources resources;
    forEachBound(job, [&](const gpu::Binding& binding, eval::Slot slot, std::uint32_t index) {
        if (holdsBuffers(binding.kind)) {
            resources.buffers[slot] = bytesWithAddresses(job.buffers[index]);
        } else if (holdsTextures(binding.kind)) {
            const bool linear =
                binding.kind == gpu::DescriptorKind::SampledImage ? samplersFilter : binding.sampling.linear;
            resources.textures[slot] = gpu::textureOf(job.images[index], linear);
        }
    });
    if (job.pushConstantBuffer) {
        resources.pushConstants = bytesWithAddresses(job.buffers[*job.pushConstantBuffer]);
    }
    // Whatever an address can lead to is among the job's first buffers.
    for (const gpu::Buffer& buffer : job.buffers) {
        for (const gpu::Address& address : buffer.addresses) {
            while (resources.addressed.size() <= address.targetBuffer) {
                resources.addressed.push_back(bytesWithAddresses(job.buffers[resources.addressed.size()]));
            }
        }
    }
    return resources;
}

gpu::Outcome untouchedOutcome(const gpu::Job& job) {
    gpu::Outcome outcome{.device = "the interpreter"};
    for (const gpu::Buffer& buffer : job.buffers) {
        outcome.buffers.push_back(buffer.readBack ? buffer.bytes : gpu::Bytes());
    }
    for (const gpu::Image& image : job.images) {
        outcome.images.push_back(image.readBack ? startingTexels(image) : gpu::Bytes());
    }
    return outcome;
}

void collectWrites(const gpu::Job& job, eval::Resources resources, gpu::Outcome& outcome) {
    for (std::size_t index = 0; index < resources.addressed.size(); ++index) {
        if (job.buffers[index].readBack) {
            outcome.buffers[index] = std::move(resources.addressed[index]);
        }
    }
    forEachBound(job, [&](const gpu::Binding& binding, eval::Slot slot, std::uint32_t index) {
        if (holdsBuffers(binding.kind) && job.buffers[index].readBack) {
            // Elements that share a buffer have a copy each, and the one that was written counts.
            if (gpu::Bytes& bytes = resources.buffers.at(slot); bytes != job.buffers[index].bytes) {
                outcome.buffers[index] = std::move(bytes);
            }
        } else if (holdsTextures(binding.kind) && job.images[index].readBack) {
            writeBackTexels(job.images[index], resources.textures.at(slot), outcome.images[index]);
        }
    });
}

} // namespace phiscope::blame
