#include "core/gpu/inputs/guess.h"
#include "core/gpu/inputs/textures.h"
#include "core/gpu/patch/recorder.h"
#include "core/gpu/plan/plan_parts.h"
#include "core/gpu/reflect/layout.h"
#include "core/spirv/program_kind.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace phiscope::gpu {
namespace {

using enum DescriptorKind;

// Every device has this many sets. Resources beyond them, and those that share a slot, are moved.
constexpr std::uint32_t portableSets = 4;
constexpr std::uint32_t portableBindings = 512;
// Addresses of one type point at this many objects in turn, as two of them are seldom meant to be the same.
constexpr std::uint32_t distinctObjects = 4;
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
        : inputs_(inputs), plan_(plan), job_(plan.job), guesser_(shader, inputs), stages_{shader.interface()},
          isShader_(spirv::programKindOf(shader.module()) == spirv::ProgramKind::Shader) {
        if (inputs.vertexShader && shader.stage() == Stage::Fragment) {
            stages_.push_back(inputs.vertexShader->interface());
            shiftPointees(stages_[1], static_cast<std::uint32_t>(stages_[0].pointees.size()));
        }
        resources_ = mergeResources(stages_);
        for (const Interface& stage : stages_) {
            pointees_.insert(pointees_.end(), stage.pointees.begin(), stage.pointees.end());
        }
        // The last of the distinct objects needs as much room behind it as a lone one would.
        for (Pointee& pointee : pointees_) {
            pointee.count += distinctObjects - 1;
        }
        addressesTo_.resize(pointees_.size());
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
              std::optional<std::uint32_t> next = {}, bool isGiven = false) {
        for (const Field& field : layout.fields) {
            if (start.offset + endOf(field) > buffer.bytes.size()) {
                continue;
            }
            const InputKey key{start.kind, start.slot, start.offset + field.offset};
            if (field.scalar.numeric == Numeric::Address) {
                const Pointee& target = pointees_.at(field.pointee);
                // The last node of a list keeps a null address, so that walking it ends.
                const bool links = next && field.pointee == start.slot.binding;
                const std::uint32_t object = links ? *next : addressesTo_[field.pointee]++ % distinctObjects;
                if (object < target.count) {
                    buffer.addresses.push_back({key.offset, field.pointee, object * target.stride});
                }
                continue;
            }
            Guess guess =
                guesser_.guess(field, key, name, isGiven ? std::span(buffer.bytes) : std::span<std::uint8_t>());
            // A double would not give back every 64-bit integer or NaN that was given.
            for (std::uint32_t at = 0; at < field.count() && (guess.edited || !isGiven); ++at) {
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
            const bool isAddressed = object < std::clamp(addressesTo_[index], 1U, distinctObjects);
            const std::string name =
                object > 0 && isAddressed ? fmt::format("{}[{}]", pointee.name, object) : pointee.name;
            fill(buffer, pointee.layout, {InputKind::Pointee, {0, index}, object * pointee.stride}, name, isAddressed,
                 object + 1);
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
            const bool fresh = element < distinctDescriptors || resource.key.kind == InputAttachment ||
                               inputs_.textures.contains({InputKind::Texture, resource.key.slot, element});
            binding.resources.push_back(fresh ? addElement(resource, element)
                                              : binding.resources[element % distinctDescriptors]);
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
        // The elements of an array take keys in sets that no device has.
        const InputKey start{
            InputKind::Field, {resource.key.slot.set + (element << 16U), resource.key.slot.binding}, 0};
        if (const auto given = inputs_.buffers.find(resource.key.slot); given != inputs_.buffers.end()) {
            buffer.bytes = copyOf(given->second);
            fill(buffer, resource.layout, start, name, true, {}, true);
        } else if (!isShader_ && resource.key.slot == Slot{0, spirv::program_layout::outputsBinding}) {
            buffer.bytes.resize(spend(resource.layout.size));
        } else {
            buffer.bytes.resize(spend(resource.layout.size));
            fill(buffer, resource.layout, start, name, true);
            if (const Series* array = openArrayOf(resource.layout)) {
                lengthen(buffer.bytes, *array);
            }
        }
        const std::uint32_t index = add(job_.buffers, std::move(buffer));
        if (resource.writable) {
            plan_.outputs.push_back(
                {.name = name, .index = index, .layout = resource.layout, .slot = resource.key.slot});
        }
        return index;
    }

    Bytes copyOf(const Words& words) {
        const auto* first = reinterpret_cast<const std::uint8_t*>(words.data());
        return {first, first + spend(std::span(words).size_bytes())};
    }

    /// Makes an array as long as the user's data or dispatch, by repeating its guesses.
    void lengthen(Bytes& bytes, const Series& array) {
        const double invocations = inputs_.groups ? static_cast<double>(inputs_.groups->count()) *
                                                        static_cast<double>(stages_[0].workgroup.count())
                                                  : 0;
        const std::uint32_t fitting = maxBlockBytes / std::max(array.stride, 1U);
        const std::size_t length = longestGivenArray(stages_[0], inputs_)
                                       .value_or(static_cast<std::uint32_t>(std::min<double>(invocations, fitting)));
        const std::size_t guessed = bytes.size();
        const std::size_t size = (array.offset + length * array.stride + 3) / 4 * 4;
        if (size > guessed) {
            bytes.resize(guessed + spend(size - guessed));
            const std::size_t period = std::size_t{array.count} * array.stride;
            for (std::size_t at = array.offset + period; at < size; ++at) {
                bytes[at] = bytes[at - period];
            }
        }
    }

    std::uint32_t addTexelBuffer(const Resource& resource, std::uint32_t element, const std::string& name) {
        const Format format = resource.key.format;
        const Image line = makeImage(resource, Pattern::Chart, nullptr, {}, element + inputs_.variation.seed);
        const auto given = inputs_.buffers.find(resource.key.slot);
        const std::uint32_t index = add(
            job_.buffers,
            Buffer{
                given != inputs_.buffers.end() ? copyOf(given->second) : line.texels, {}, format, resource.writable});
        if (resource.writable) {
            const auto size = static_cast<std::uint32_t>(format.size());
            const auto rows = static_cast<std::uint32_t>(job_.buffers[index].bytes.size() / size);
            plan_.outputs.push_back({.name = name,
                                     .index = index,
                                     .layout = {{texelField(format)}, size},
                                     .rows = rows,
                                     .stride = size,
                                     .slot = resource.key.slot});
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
        if (resource.key.kind != InputAttachment) {
            look = textureLooks_.try_emplace(key, look).first->second;
        }
        const auto [pattern, seed] = look;
        // The user's own picture keeps its size, wherever the pipeline allows it.
        const bool byPixel = resource.key.kind == InputAttachment ||
                             (picture == nullptr && (resource.key.kind == StorageImage || stages_[0].fetchesTexels));
        Image image = makeImage(resource, pattern, picture, byPixel ? std::optional(inputs_.size) : std::nullopt,
                                seed + inputs_.variation.seed);
        spend(image.texels.size());
        image.readBack = resource.writable && !image.shape.multisampled;
        if (image.readBack) {
            addImageOutput(key, name, image);
        }
        plan_.guesses.push_back({.key = key,
                                 .group = "textures",
                                 .name = name,
                                 .type = imageTypeName(resource.key),
                                 .meaning = std::string(patternName(pattern)),
                                 .edited = picture != nullptr});
        return add(job_.images, std::move(image));
    }

    /// The image is the next that the job gets.
    void addImageOutput(InputKey key, const std::string& name, const Image& image) {
        Output output{.name = name,
                      .isImage = true,
                      .index = static_cast<std::uint32_t>(job_.images.size()),
                      .tone = image.format.scalar.isInteger() ? Tone::Ranged : Tone::Colour,
                      .channels = (1U << image.format.channels) - 1,
                      .slot = key.slot};
        const auto [earlier, isFirst] = imageOutputs_.try_emplace(key, plan_.outputs.size());
        if (!isFirst && stages_[0].servesTwo) {
            Output& other = plan_.outputs[earlier->second];
            const Image& otherImage = job_.images[other.index];
            if (otherImage.shape == image.shape && other.tone == output.tone && other.channels == output.channels) {
                if (image.format.size() < otherImage.format.size()) {
                    std::swap(other, output);
                }
                other.twin = output.index;
                return;
            }
        }
        plan_.outputs.push_back(std::move(output));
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
    bool isShader_;
    std::vector<Resource> resources_;
    std::vector<Pointee> pointees_;
    /// By pointee, how many addresses of it have been given out.
    std::vector<std::uint32_t> addressesTo_;
    /// A texture looks the same to every build, whether it combines it with its sampler or gives it another format.
    std::map<InputKey, std::pair<Pattern, std::uint32_t>> textureLooks_;
    /// Indices into the plan's outputs.
    std::map<InputKey, std::size_t> imageOutputs_;
    std::size_t spent_ = 0;
};

} // namespace

void planResources(const Shader& shader, const Inputs& inputs, Plan& plan) {
    ResourcePlanner(shader, inputs, plan).run();
}

} // namespace phiscope::gpu
