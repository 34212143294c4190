// Finds the place of each input that was given by name.

#include "core/gpu/plan/plan.h"
#include "core/gpu/reflect/types.h"
#include "core/gpu/reflect/varyings.h"
#include "core/workbench/buffer_layout.h"
#include "core/workbench/input_request.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace phiscope::workbench {
namespace {

using gpu::DescriptorKind;
using gpu::InputKind;

constexpr std::size_t mostNamesListed = 24;

bool holdsBytes(DescriptorKind kind) {
    return kind == DescriptorKind::UniformBuffer || kind == DescriptorKind::StorageBuffer ||
           kind == DescriptorKind::UniformTexelBuffer || kind == DescriptorKind::StorageTexelBuffer;
}

bool holdsPicture(DescriptorKind kind) {
    return !holdsBytes(kind) && kind != DescriptorKind::Sampler && kind != DescriptorKind::AccelerationStructure;
}

/// A texel buffer is an array of its format.
gpu::Layout layoutOf(const gpu::Resource& resource) {
    if (resource.key.kind == DescriptorKind::UniformBuffer || resource.key.kind == DescriptorKind::StorageBuffer) {
        return resource.layout;
    }
    const gpu::Format format = resource.key.format;
    const auto size = static_cast<std::uint32_t>(format.size());
    return {.size = size, .arrays = {{resource.name, 0, size, 1, {gpu::texelField(format)}, true, true}}};
}

/// Whether `path` is `name` itself, or an element or a member of it.
bool liesIn(std::string_view path, std::string_view name) {
    return path.starts_with(name) &&
           (path.size() == name.size() || path[name.size()] == '[' || path[name.size()] == '.');
}

std::string listOf(const std::vector<std::string>& all) {
    std::vector<std::string> names;
    for (const std::string& name : all) {
        if (names.size() <= mostNamesListed && std::ranges::find(names, name) == names.end()) {
            names.push_back(names.size() < mostNamesListed ? name : "...");
        }
    }
    return names.empty() ? "it uses none" : fmt::format("it has {}", fmt::join(names, ", "));
}

double checkedValue(Number number, gpu::Scalar scalar, const std::string& name) {
    const auto value = static_cast<double>(number);
    if (!fits(number, scalar)) {
        throw Error(fmt::format("{} does not fit {}, whose type is {}", value, name, gpu::typeName(scalar)));
    }
    if (scalar.isInteger() && value != number) {
        throw Error(fmt::format(
            "the number for {} has more than 53 significant bits, which only a whole buffer can carry", name));
    }
    return value;
}

class Binder {
public:
    Binder(const InputRequest& request, const ShaderMaker& makeShader, std::vector<std::string>* unknown)
        : request_(request), inputs_(request.base), shader_(makeShader(gpu::specValuesOf(inputs_))), unknown_(unknown) {
        for (const InputRequest::Value& value : request.values) {
            if (!bindSpecConstant(value)) {
                fieldValues_.push_back(&value);
            }
        }
        if (fieldValues_.size() < request.values.size()) {
            shader_ = makeShader(gpu::specValuesOf(inputs_));
        }
    }

    gpu::Inputs run() {
        for (const InputRequest::Buffer& buffer : request_.buffers) {
            bindBuffer(buffer);
        }
        if (!fieldValues_.empty()) {
            const gpu::Inputs bare{.size = {}, .vertexShader = inputs_.vertexShader, .buffers = inputs_.buffers};
            const std::vector<gpu::Guess> guesses = gpu::makePlan(shader_, bare).guesses;
            for (const InputRequest::Value* value : fieldValues_) {
                bindValue(*value, guesses);
            }
        }
        for (const InputRequest::Texture& texture : request_.textures) {
            bindTexture(texture);
        }
        return std::move(inputs_);
    }

private:
    bool bindSpecConstant(const InputRequest::Value& value) {
        const std::vector<gpu::SpecConstant>& constants = shader_.interface().specConstants;
        const auto constant = std::ranges::find(constants, value.name, &gpu::SpecConstant::name);
        if (constant == constants.end()) {
            return false;
        }
        if (value.numbers.size() != 1) {
            throw Error(fmt::format("{} takes 1 number, and {} are given", value.name, value.numbers.size()));
        }
        inputs_.values[{InputKind::SpecConstant, {}, constant->id}] = {
            checkedValue(value.numbers[0], constant->scalar, value.name)};
        return true;
    }

    /// Its variable's name and its type's, as the source may use either.
    [[nodiscard]] std::vector<std::string> namesOfVariable(spirv::Id variable) const {
        const spirv::Module& module = shader_.module();
        std::vector<std::string> names{gpu::variableName(module, variable)};
        const spirv::Id type = gpu::pointeeType(module, variable);
        if (gpu::definitionOf(module, type).opcode() == spv::Op::OpTypeStruct && !module.name(type).empty()) {
            names.emplace_back(module.name(type));
        }
        return names;
    }

    [[nodiscard]] std::vector<std::string> blockNamesOf(const gpu::Guess& guess) const {
        std::vector<std::string> names{guess.group};
        const auto add = [&](spirv::Id variable) {
            std::ranges::copy(namesOfVariable(variable), std::back_inserter(names));
        };
        if (guess.key.kind == InputKind::Field) {
            for (const gpu::Resource& resource : shader_.interface().resources) {
                if (resource.key.slot == guess.key.slot && resource.count == 1) {
                    add(resource.variable);
                }
            }
        } else if (guess.key.kind == InputKind::PushConstant && shader_.interface().pushConstantVariable != 0) {
            names.clear();
            add(shader_.interface().pushConstantVariable);
        }
        return names;
    }

    void bindValue(const InputRequest::Value& value, const std::vector<gpu::Guess>& guesses) {
        std::vector<const gpu::Guess*> found;
        std::map<std::string, std::vector<std::string>> blockNames;
        std::set<std::string> spellings;
        std::vector<std::string> known;
        for (const gpu::Guess& guess : guesses) {
            const InputKind kind = guess.key.kind;
            if (kind == InputKind::Attribute || kind == InputKind::Texture || kind == InputKind::Groups) {
                continue;
            }
            known.push_back(guess.name.substr(0, guess.name.find('[')));
            auto& blocks = blockNames[guess.group];
            if (blocks.empty()) {
                blocks = blockNamesOf(guess);
            }
            const auto isQualified = [&](const std::string& block) {
                return liesIn(block + '.' + guess.name, value.name);
            };
            if (liesIn(guess.name, value.name) || std::ranges::any_of(blocks, isQualified)) {
                found.push_back(&guess);
                spellings.insert(blocks.front() + '.' + value.name);
            }
        }
        if (spellings.size() > 1) {
            throw Error(
                fmt::format("several blocks have an input {}; name one of {}", value.name, fmt::join(spellings, ", ")));
        }
        if (found.empty()) {
            reportUnknown(value.name, fmt::format("the shader has no input named {}; {}", value.name, listOf(known)));
        } else {
            spread(value, found);
        }
    }

    /// One number serves every component of a vector, and an array may be left short.
    void spread(const InputRequest::Value& value, const std::vector<const gpu::Guess*>& fields) {
        std::vector<Number> numbers = value.numbers;
        const gpu::Guess& first = *fields.front();
        if (numbers.size() == 1 && fields.size() == 1 && first.value.size() == first.rows) {
            numbers.resize(first.rows, value.numbers.front());
        }
        std::size_t wanted = 0;
        bool endsOnField = false;
        for (const gpu::Guess* field : fields) {
            wanted += field->value.size();
            endsOnField = endsOnField || wanted == numbers.size();
        }
        if (wanted != numbers.size() && !(endsOnField && first.name.find('[') != std::string::npos)) {
            throw Error(fmt::format("{} takes {} {}, and {} {} given", value.name, wanted,
                                    wanted == 1 ? "number" : "numbers", value.numbers.size(),
                                    value.numbers.size() == 1 ? "is" : "are"));
        }
        std::size_t taken = 0;
        for (const gpu::Guess* field : fields) {
            if (taken == numbers.size()) {
                break;
            }
            std::vector<double>& own = inputs_.values[field->key];
            own.resize(field->value.size());
            const std::size_t columns = own.size() / field->rows;
            for (std::size_t at = 0; at < own.size(); ++at) {
                // The user gives the columns of the type, however the shader multiplies.
                const std::size_t place = field->isTransposed ? at % columns * field->rows + at / columns : at;
                own[place] = checkedValue(numbers[taken++], field->scalar, field->name);
            }
        }
    }

    void bindBuffer(const InputRequest::Buffer& buffer) {
        const std::optional<gpu::Slot> slot = parseSlot(buffer.target);
        std::map<gpu::Slot, BufferPart> found;
        std::vector<std::string> known;
        for (const gpu::Resource& resource : shader_.interface().resources) {
            if (!holdsBytes(resource.key.kind)) {
                continue;
            }
            known.push_back(
                fmt::format("{} at {}:{}", resource.name, resource.key.slot.set, resource.key.slot.binding));
            const std::vector<std::string> names = namesOfVariable(resource.variable);
            const gpu::Layout layout = layoutOf(resource);
            if (slot == resource.key.slot || std::ranges::count(names, buffer.target) > 0) {
                found.try_emplace(resource.key.slot, BufferPart{resource.name, layout, {}});
            }
            for (std::size_t array = 0; array < layout.arrays.size(); ++array) {
                const std::string& path = layout.arrays[array].path;
                const auto isQualified = [&](const std::string& block) { return buffer.target == block + '.' + path; };
                if (buffer.target == path || std::ranges::any_of(names, isQualified)) {
                    found.try_emplace(resource.key.slot, BufferPart{buffer.target, layout, array});
                }
            }
        }
        if (found.size() > 1) {
            throw Error(
                fmt::format("several buffers answer to {}; put the block's name before it, or give its slot: {}",
                            buffer.target, listOf(known)));
        }
        if (!found.empty()) {
            fill(buffer, found.begin()->second, inputs_.buffers[found.begin()->first]);
        } else if (!slot) {
            reportUnknown(buffer.target,
                          fmt::format("the shader has no buffer named {}; {}", buffer.target, listOf(known)));
        } else if (!declaresUnused(*slot)) {
            // A mistyped slot would leave the shader's own buffer as it was guessed, with no sign of it.
            reportUnknown(buffer.target, fmt::format("the module binds nothing at {} that is a buffer; {}",
                                                     buffer.target, listOf(known)));
        } else if (const auto* words = std::get_if<gpu::Words>(&buffer.data)) {
            inputs_.buffers[*slot] = *words;
        }
    }

    static void fill(const InputRequest::Buffer& buffer, const BufferPart& part, gpu::Words& words) {
        if (const auto* table = std::get_if<Table>(&buffer.data)) {
            layOut(*table, part, words);
        } else if (const auto* zeros = std::get_if<InputRequest::Zeros>(&buffer.data)) {
            words = zeroedBuffer(part, zeros->count);
        } else if (!part.array) {
            words = std::get<gpu::Words>(buffer.data);
        } else {
            placeRaw(std::get<gpu::Words>(buffer.data), part, words);
        }
    }

    static void placeRaw(const gpu::Words& raw, const BufferPart& part, gpu::Words& words) {
        const gpu::Series& array = part.layout.arrays.at(part.array.value());
        const std::size_t room = (std::size_t{array.count} * array.stride + 3) / 4;
        if (array.offset % 4 != 0 || (!array.isOpen && raw.size() > room)) {
            throw Error(fmt::format("{} bytes do not fit {}, which has {} at offset {}", raw.size() * 4, part.name,
                                    room * 4, array.offset));
        }
        const std::size_t end = array.offset / 4 + raw.size();
        words.resize(array.isOpen ? end : std::max({end, words.size(), std::size_t{part.layout.size} / 4}));
        std::ranges::copy(raw, words.begin() + array.offset / 4);
    }

    void bindTexture(const InputRequest::Texture& texture) {
        const std::optional<gpu::Slot> slot = parseSlot(texture.target);
        std::vector<std::string> known;
        bool isFound = false;
        for (const gpu::Resource& resource : shader_.interface().resources) {
            if (!holdsPicture(resource.key.kind)) {
                continue;
            }
            known.push_back(
                fmt::format("{} at {}:{}", resource.name, resource.key.slot.set, resource.key.slot.binding));
            const bool isWhole = slot == resource.key.slot || texture.target == resource.name;
            for (std::uint32_t element = 0; element < resource.count; ++element) {
                if (isWhole ? element < gpu::distinctDescriptors
                            : texture.target == fmt::format("{}[{}]", resource.name, element)) {
                    inputs_.textures[{InputKind::Texture, resource.key.slot, element}] = texture.picture;
                    isFound = true;
                }
            }
        }
        if (!isFound && !(slot && declaresUnused(*slot))) {
            reportUnknown(texture.target, fmt::format("the shader has no image {}; {}", texture.target, listOf(known)));
        }
        // An image that the shader writes is most often as large as the one that it reads.
        if (isFound && shader_.stage() == gpu::Stage::Compute && !inputs_.sizeIsChosen) {
            inputs_.size = {texture.picture->width, texture.picture->height, 1};
            inputs_.sizeIsChosen = true;
        }
    }

    [[nodiscard]] bool declaresUnused(gpu::Slot slot) const {
        const spirv::Module& module = shader_.module();
        const auto isUsed = [&](const gpu::Resource& resource) { return resource.key.slot == slot; };
        return std::ranges::none_of(shader_.interface().resources, isUsed) &&
               std::ranges::any_of(module.instructions(), [&](const spirv::Instruction& instruction) {
                   return gpu::decorationValue(module, instruction.result(), spv::Decoration::Binding) ==
                              slot.binding &&
                          gpu::decorationValue(module, instruction.result(), spv::Decoration::DescriptorSet) ==
                              slot.set;
               });
    }

    void reportUnknown(const std::string& name, const std::string& message) {
        if (unknown_ == nullptr) {
            throw Error(message);
        }
        unknown_->push_back(name);
    }

    const InputRequest& request_;
    gpu::Inputs inputs_;
    gpu::Shader shader_;
    std::vector<std::string>* unknown_;
    std::vector<const InputRequest::Value*> fieldValues_;
};

} // namespace

gpu::Inputs bindInputs(const InputRequest& request, const ShaderMaker& makeShader, std::vector<std::string>* unknown) {
    if (request.values.empty() && request.buffers.empty() && request.textures.empty()) {
        return request.base;
    }
    return Binder(request, makeShader, unknown).run();
}

} // namespace phiscope::workbench
