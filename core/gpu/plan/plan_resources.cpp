#include "core/gpu/inputs/guess.h"
#include "core/gpu/inputs/textures.h"
#include "core/gpu/patch/recorder.h"
#include "core/gpu/plan/plan_parts.h"
#include "core/gpu/reflect/layout.h"

#include <fmt/format.h>

#include <set>

namespace phiscope::gpu {
namespace {

using enum DescriptorKind;

// Every device has this many sets. Resources beyond them, and those that share a slot, are moved.
constexpr std::uint32_t portableSets = 4;
constexpr std::uint32_t portableBindings = 512;
// The elements of a longer array of descriptors repeat these.
constexpr std::uint32_t distinctElements = 4;
constexpr std::uint32_t longestDescriptorArray = 1U << 16U;
constexpr std::size_t mostBytes = std::size_t{512} << 20U;

/// Merges the variables that name one resource, in one stage or in two.
std::vector<Resource> mergeResources(std::span<const Interface> stages) {
    std::map<ResourceKey, Resource> byKey;
    for (const Interface& stage : stages) {
        for (const Resource& resource : stage.resources) {
            const auto [entry, isNew] = byKey.try_emplace(resource.key, resource);
            if (!isNew) {
                Resource& merged = entry->second;
                mergeLayout(merged.layout, resource.layout);
                merged.count = std::max(merged.count, resource.count);
                merged.compared |= resource.compared;
                merged.writable |= resource.writable;
            }
        }
    }
    std::vector<Resource> resources;
    for (auto& [key, resource] : byKey) {
        resources.push_back(std::move(resource));
    }
    return resources;
}

class ResourcePlanner {
public:
    ResourcePlanner(const Shader& shader, const Inputs& inputs, Plan& plan)
        : inputs_(inputs), plan_(plan), job_(plan.job), guesser_(shader.interface(), inputs),
          stages_{shader.interface()} {
        if (inputs.vertexShader && shader.stage() == Stage::Fragment) {
            stages_.push_back(inputs.vertexShader->interface());
            shiftPointees(stages_[1], static_cast<std::uint32_t>(stages_[0].pointees.size()));
        }
        resources_ = mergeResources(stages_);
        for (const Interface& stage : stages_) {
            pointees_.insert(pointees_.end(), stage.pointees.begin(), stage.pointees.end());
        }
    }

    void run() {
        // Pointees are the first buffers, so that an address can name one before it is filled.
        job_.buffers.resize(pointees_.size());
        addPushConstants();
        for (const Resource& resource : resources_) {
            addBinding(resource);
        }
        for (std::uint32_t index = 0; index < pointees_.size(); ++index) {
            fillPointee(index);
        }
        assignSlots();
        for (const SpecConstant& constant : stages_[0].specConstants) {
            addSpecConstant(constant);
        }
        std::ranges::stable_partition(plan_.outputs, &Output::isImage);
    }

private:
    void addPushConstants() {
        Layout layout;
        for (const Interface& stage : stages_) {
            mergeLayout(layout, stage.pushConstants.value_or(Layout()));
        }
        if (layout.size > 0) {
            Buffer buffer{Bytes(layout.size)};
            fill(buffer, layout, {InputKind::PushConstant, {}, 0}, "push constants", true);
            job_.pushConstantBuffer = add(job_.buffers, std::move(buffer));
        }
    }

    /// Fills the object that starts at `start.offset`. Its addresses point `next` objects into their pointees.
    void fill(Buffer& buffer, const Layout& layout, InputKey start, const std::string& name, bool shown,
              std::optional<std::uint32_t> next = {}) {
        for (const Field& field : layout.fields) {
            const InputKey key{start.kind, start.slot, start.offset + field.offset};
            if (field.scalar.numeric == Numeric::Address) {
                const Pointee& target = pointees_.at(field.pointee);
                // The last node of a list keeps a null address, so that walking it ends.
                const bool links = next && field.pointee == start.slot.binding;
                if (!links || *next < target.count) {
                    buffer.addresses.push_back({key.offset, field.pointee, links ? *next * target.stride : 0});
                }
                continue;
            }
            Guess guess = guesser_.guess(field, key, name);
            for (std::uint32_t at = 0; at < field.count(); ++at) {
                writeScalar(field.scalar, guess.value[at],
                            std::span(buffer.bytes).subspan(start.offset + field.offsetOf(at)));
            }
            if (shown) {
                plan_.guesses.push_back(std::move(guess));
            }
        }
    }

    void fillPointee(std::uint32_t index) {
        const Pointee& pointee = pointees_[index];
        Buffer buffer{.bytes = Bytes(spend(std::size_t{pointee.count} * pointee.stride)), .readBack = true};
        for (std::uint32_t object = 0; object < pointee.count; ++object) {
            fill(buffer, pointee.layout, {InputKind::Pointee, {0, index}, object * pointee.stride}, pointee.name,
                 object == 0, object + 1);
        }
        job_.buffers[index] = std::move(buffer);
        plan_.outputs.push_back({.name = "*" + pointee.name,
                                 .index = index,
                                 .layout = pointee.layout,
                                 .rows = pointee.count,
                                 .stride = pointee.stride});
    }

    void addBinding(const Resource& resource) {
        if (resource.count > longestDescriptorArray) {
            throw CannotRun(fmt::format("{} has {} descriptors, and the preview allows {}", resource.name,
                                        resource.count, longestDescriptorArray));
        }
        Binding binding{.slot = resource.key.slot,
                        .kind = resource.key.kind,
                        .sampling = {filters(resource), resource.compared},
                        .attachmentIndex = resource.attachmentIndex};
        for (std::uint32_t element = 0; element < resource.count; ++element) {
            const bool fresh = element < distinctElements || resource.key.kind == InputAttachment;
            binding.resources.push_back(fresh ? addElement(resource, element)
                                              : binding.resources[element % distinctElements]);
        }
        job_.bindings.push_back(std::move(binding));
    }

    /// Integers cannot be filtered, and a lone sampler may meet any image.
    [[nodiscard]] bool filters(const Resource& resource) const {
        const auto integer = [](const Resource& image) { return image.key.format.scalar.isInteger(); };
        return resource.key.kind != Sampler ? !integer(resource)
                                            : std::ranges::none_of(resources_, [&](const Resource& other) {
                                                  return other.key.kind == SampledImage && integer(other);
                                              });
    }

    std::uint32_t addElement(const Resource& resource, std::uint32_t element) {
        const std::string name = resource.count > 1 ? fmt::format("{}[{}]", resource.name, element) : resource.name;
        switch (resource.key.kind) {
        case Sampler: return 0;
        case UniformBuffer:
        case StorageBuffer: return addBlock(resource, element, name);
        case UniformTexelBuffer:
        case StorageTexelBuffer: return addTexelBuffer(resource, element, name);
        case AccelerationStructure: return addTriangles();
        default: return addImage(resource, element, name);
        }
    }

    std::uint32_t addBlock(const Resource& resource, std::uint32_t element, const std::string& name) {
        Buffer buffer{.readBack = resource.writable};
        if (const auto given = inputs_.buffers.find(resource.key.slot); given != inputs_.buffers.end()) {
            const auto* first = reinterpret_cast<const std::uint8_t*>(given->second.data());
            buffer.bytes.assign(first, first + given->second.size() * 4);
        } else {
            buffer.bytes.resize(spend(resource.layout.size));
            // The elements of an array take keys in sets that no device has.
            const Slot slot{resource.key.slot.set + (element << 16U), resource.key.slot.binding};
            fill(buffer, resource.layout, {InputKind::Field, slot, 0}, name, true);
        }
        const std::uint32_t index = add(job_.buffers, std::move(buffer));
        if (resource.writable) {
            plan_.outputs.push_back({.name = name, .index = index, .layout = resource.layout});
        }
        return index;
    }

    std::uint32_t addTexelBuffer(const Resource& resource, std::uint32_t element, const std::string& name) {
        const Format format = resource.key.format;
        const Image line = makeImage(resource, Pattern::Chart, nullptr, {}, element + inputs_.variation.seed);
        const std::uint32_t index = add(job_.buffers, Buffer{line.texels, {}, format, resource.writable});
        if (resource.writable) {
            const auto size = static_cast<std::uint32_t>(format.size());
            const Field texel =
                format.isPacked()
                    ? Field{.scalar = {Numeric::Uint, 32}}
                    : Field{.scalar = format.scalar, .rows = format.channels, .rowStride = size / format.channels};
            plan_.outputs.push_back(
                {.name = name, .index = index, .layout = {{texel}, size}, .rows = line.extent.width, .stride = size});
        }
        return index;
    }

    std::uint32_t addTriangles() {
        Buffer buffer;
        for (const scene::Vertex& vertex : scene::vertices(scene::Mesh::Sphere)) {
            appendTexel({{}, 3}, scene::attribute(scene::Role::Position, vertex, {}), buffer.bytes);
        }
        return add(job_.buffers, std::move(buffer));
    }

    std::uint32_t addImage(const Resource& resource, std::uint32_t element, const std::string& name) {
        const InputKey key{InputKind::Texture, resource.key.slot, element};
        const auto chosen = inputs_.textures.find(key);
        const Picture* picture = chosen != inputs_.textures.end() ? chosen->second.get() : nullptr;
        const bool inGBuffer = std::ranges::any_of(resources_, [](const Resource& other) {
            return other.layout.fields.empty() && guessPattern(other, false) == Pattern::Positions;
        });
        std::pair look(guessPattern(resource, inGBuffer), static_cast<std::uint32_t>(job_.images.size()));
        if (resource.key.kind == SampledImage || resource.key.kind == CombinedImageSampler) {
            look = textureLooks_.try_emplace(key, look).first->second;
        }
        const auto [pattern, seed] = look;
        const bool byPixel =
            resource.key.kind == StorageImage || resource.key.kind == InputAttachment || stages_[0].fetchesTexels;
        Image image = makeImage(resource, pattern, picture, byPixel ? std::optional(inputs_.size) : std::nullopt,
                                seed + inputs_.variation.seed);
        spend(image.texels.size());
        image.readBack = resource.writable && !image.shape.multisampled;
        if (image.readBack) {
            plan_.outputs.push_back({name, true, static_cast<std::uint32_t>(job_.images.size()),
                                     image.format.scalar.isInteger() ? Tone::Ranged : Tone::Colour,
                                     (1U << image.format.channels) - 1});
        }
        plan_.guesses.push_back({.key = key,
                                 .group = "textures",
                                 .name = name,
                                 .type = imageTypeName(resource.key),
                                 .meaning = std::string(patternName(pattern)),
                                 .edited = picture != nullptr});
        return add(job_.images, std::move(image));
    }

    void addSpecConstant(const SpecConstant& constant) {
        const InputKey key{InputKind::SpecConstant, {}, constant.id};
        const bool flag = constant.scalar.numeric == Numeric::Bool;
        plan_.guesses.push_back({.key = key,
                                 .group = "specialization constants",
                                 .name = constant.name,
                                 .type = typeName(constant.scalar),
                                 .meaning = "the module's default",
                                 .scalar = constant.scalar,
                                 .value = {constant.value},
                                 .minimum = std::min(2 * constant.value, 0.0),
                                 .maximum = flag ? 1 : std::max(2 * constant.value, 8.0),
                                 .edited = inputs_.values.contains(key)});
    }

    /// Resources and bindings are in the same order.
    void assignSlots() {
        std::set<Slot> taken;
        std::vector<Binding*> displaced;
        for (Binding& binding : job_.bindings) {
            if (binding.slot.set >= portableSets || binding.slot.binding >= portableBindings ||
                !taken.insert(binding.slot).second) {
                binding.slot = {portableSets, 0};
                displaced.push_back(&binding);
            }
        }
        for (Binding* binding : displaced) {
            binding->slot = freeSlot(job_);
        }
        for (std::size_t at = 0; at < resources_.size(); ++at) {
            plan_.boundAt[resources_[at].key] = job_.bindings[at].slot;
        }
    }

    std::size_t spend(std::size_t bytes) {
        spent_ += bytes;
        if (spent_ > mostBytes) {
            throw CannotRun(
                fmt::format("its resources need more than the {} MiB that the preview allows", mostBytes >> 20U));
        }
        return bytes;
    }

    const Inputs& inputs_;
    Plan& plan_;
    Job& job_;
    Guesser guesser_;
    std::vector<Interface> stages_;
    std::vector<Resource> resources_;
    std::vector<Pointee> pointees_;
    /// A texture looks the same to a build that combines it with its sampler and to one that does not.
    std::map<InputKey, std::pair<Pattern, std::uint32_t>> textureLooks_;
    std::size_t spent_ = 0;
};

} // namespace

void planResources(const Shader& shader, const Inputs& inputs, Plan& plan) {
    ResourcePlanner(shader, inputs, plan).run();
}

} // namespace phiscope::gpu
