#include "core/compare/declarations.h"

#include "core/ir/constant_text.h"
#include "core/ir/printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace phiscope::compare {
namespace {

using enum spv::Op;

/// Whether a decoration says where something is, or is only a note for tools.
bool placesOrAnnotates(spv::Decoration kind) {
    using enum spv::Decoration;
    constexpr std::array kinds = {DescriptorSet, Binding,  Location,     Component,     Index,         BuiltIn,
                                  SpecId,        Block,    BufferBlock,  Offset,        ArrayStride,   MatrixStride,
                                  RowMajor,      ColMajor, UserSemantic, CounterBuffer, UserTypeGOOGLE};
    return std::ranges::find(kinds, kind) != kinds.end();
}

bool isNoteForTools(spv::Decoration kind) {
    using enum spv::Decoration;
    return kind == UserSemantic || kind == CounterBuffer || kind == UserTypeGOOGLE;
}

Hash hashOfDecoration(const spirv::Decoration& decoration) {
    Hash hash = hashOf(decoration.kind);
    for (const spirv::Word word : decoration.operands) {
        hash = hashOf(hash, word);
    }
    return hash;
}

} // namespace

Declarations::Declarations(const ir::Module& module, std::span<const std::uint32_t> functionKeys)
    : module_(module), source_(module.source()), listing_(source_), declared_(source_.idBound()) {
    hashDeclarations();
    hashTypes();
    listEntryPoints(functionKeys);
    listSpecConstants();
    standingItems_ = items_.size();
}

void Declarations::hashDeclarations() {
    std::unordered_map<Hash, std::uint32_t> variables;
    for (const spirv::Instruction& instruction : source_.instructions()) {
        const spv::Op opcode = instruction.opcode();
        if (opcode == OpFunction) {
            break;
        }
        if (instruction.result() == 0) {
            continue;
        }
        Hash hash = hashOf(opcode, hashOfDeclaration(instruction.type()));
        for (std::size_t at = 0; at < instruction.operands().size(); ++at) {
            // Vulkan ignores whether an image is declared to hold depth, and compilers disagree about it.
            const spirv::Word word = opcode == OpTypeImage && at == 2 ? 0 : instruction.operands()[at];
            hash = hashOf(hash, instruction.operandKinds()[at] == spirv::WordKind::Id ? hashOfDeclaration(word) : word);
        }
        for (const spirv::Decoration& decoration : source_.decorations(instruction.result())) {
            hash += isNoteForTools(decoration.kind) ? 0 : hashOf(hashOfDecoration(decoration), decoration.member);
        }
        // Two variables that are declared alike are still two.
        declared_[instruction.result()] =
            opcode == spirv::newer::untypedVariable ? hashOf(hash, variables[hash]++) : hash;
    }
}

void Declarations::hashTypes() {
    using enum ir::TypeKind;
    types_.resize(module_.types.size());
    for (std::size_t index = 0; index < types_.size(); ++index) {
        const ir::Type& type = module_.types[ir::TypeId(index)];
        if (type.kind == Pointer) {
            // Before SPIR-V 1.3, storage buffers were Uniform too.
            const bool isBuffer = type.storage == spv::StorageClass::StorageBuffer;
            types_[index] = hashOf(Pointer, isBuffer ? spv::StorageClass::Uniform : type.storage);
        } else if (type.kind == SampledImage) {
            types_[index] = hashOfType(type.element);
        } else if (type.kind == Image) {
            types_[index] = hashOf(Image, hashOfType(type.element), type.image.dim, type.image.isArrayed,
                                   type.image.isMultisampled, type.image.isStorage);
        } else if (type.kind > Matrix && type.spirvId != 0) {
            types_[index] = hashOfDeclaration(type.spirvId);
        } else {
            types_[index] = hashOf(type.kind, type.width, type.count,
                                   hashOfType(type.members.empty() ? type.element : type.members.front()));
        }
    }
}

Hash Declarations::hashOfDecorations(spirv::Id id, spirv::Word member) const {
    Hash hash = 0;
    for (const spirv::Decoration& decoration : source_.decorations(id)) {
        hash += decoration.member != member || placesOrAnnotates(decoration.kind) ? 0 : hashOfDecoration(decoration);
    }
    return hash;
}

std::optional<spirv::Word> Declarations::decoration(spirv::Id id, spv::Decoration kind, spirv::Word member) const {
    const spirv::Decoration* found = source_.findDecoration(id, kind, member);
    return found == nullptr ? std::nullopt : std::optional(found->operands.empty() ? 0 : found->operands[0]);
}

void Declarations::describe(Item& item, spirv::Id id, spirv::Word member) const {
    item.detail += hashOfDecorations(id, member);
    item.isInvariant = item.isInvariant || decoration(id, spv::Decoration::Invariant, member).has_value();
    for (const spirv::Decoration& each : source_.decorations(id)) {
        if (each.member == member && !placesOrAnnotates(each.kind)) {
            const std::vector<std::string> texts = listing_.operandTexts(each.instruction);
            const std::size_t target = source_[each.instruction].opcode() == OpMemberDecorate ? 2 : 1;
            item.notes += fmt::format(" {}", fmt::join(std::span(texts).subspan(std::min(target, texts.size())), " "));
        }
    }
}

bool Declarations::locate(Item& item, spirv::Id id, spirv::Word member) const {
    const std::string_view direction = item.group == Item::Group::Input ? "input" : "output";
    if (const spirv::Decoration* builtIn = source_.findDecoration(id, spv::Decoration::BuiltIn, member)) {
        item.order = {1, builtIn->operands[0]};
        item.key = hashOf(Tag::BuiltIn, item.group, builtIn->operands[0]);
        item.where = fmt::format("{} {}", direction, listing_.operandTexts(builtIn->instruction).back());
        return true;
    }
    const auto location = decoration(id, spv::Decoration::Location, member);
    if (!location) {
        return false;
    }
    const spirv::Word component = decoration(id, spv::Decoration::Component, member).value_or(0);
    const spirv::Word index = decoration(id, spv::Decoration::Index, member).value_or(0);
    item.order = {0, *location, component};
    item.key = hashOf(Tag::Location, item.group, *location, component, index);
    item.where =
        fmt::format("{} {}{}{}", direction, *location, component != 0 ? fmt::format(", component {}", component) : "",
                    index != 0 ? fmt::format(", index {}", index) : "");
    return true;
}

void Declarations::listEntryPoints(std::span<const std::uint32_t> functionKeys) {
    std::unordered_multimap<spirv::Id, Item> entries;
    for (const spirv::EntryPoint& entry : source_.entryPoints()) {
        const auto translated = std::ranges::find_if(module_.entryPoints, [&](const ir::EntryPoint& each) {
            return each.model == entry.model && each.name == entry.name;
        });
        if (translated != module_.entryPoints.end() && translated->function) {
            const std::uint32_t function = functionKeys[module_[translated->function].number];
            const Item item{.group = Item::Group::EntryPoint,
                            .order = {function},
                            .key = hashOf(Tag::EntryPoint, function),
                            .detail = hashOf(entry.model),
                            .where = "entry point",
                            .type = listing_.operandTexts(entry.instruction).at(0),
                            .name = entry.name,
                            .origin = entry.instruction};
            intern(item);
            entries.emplace(entry.function, item);
        }
    }
    for (std::uint32_t at = 0; at < source_.instructions().size(); ++at) {
        const spirv::Instruction& instruction = source_.instructions()[at];
        const spirv::InstructionId id(at);
        if (instruction.opcode() == OpExecutionMode || instruction.opcode() == OpExecutionModeId) {
            if (const auto entry = entries.find(instruction.operand(0)); entry != entries.end()) {
                listMode(entry->second, id);
            }
        } else if (instruction.opcode() == OpMemoryModel) {
            intern({.group = Item::Group::EntryPoint,
                    .order = {none},
                    .key = hashOf(Tag::Mode),
                    .detail = hashOf(instruction.operand(0), instruction.operand(1)),
                    .where = "memory model",
                    .type = fmt::format("{}", fmt::join(listing_.operandTexts(id), " ")),
                    .origin = id});
        } else if (instruction.opcode() == OpFunction) {
            break;
        }
    }
}

void Declarations::listMode(Item entry, spirv::InstructionId id) {
    const spirv::Instruction& instruction = source_[id];
    auto mode = static_cast<spv::ExecutionMode>(instruction.operand(1));
    std::span<const spirv::Word> operands = instruction.operands().subspan(2);
    bool areIds = instruction.opcode() == OpExecutionModeId;
    std::vector<std::string> texts = listing_.operandTexts(id);
    // A workgroup's size has three spellings, of which the built-in constant prevails.
    if (mode == spv::ExecutionMode::LocalSize || mode == spv::ExecutionMode::LocalSizeId) {
        mode = spv::ExecutionMode::LocalSize;
        texts[1] = "LocalSize";
        for (const spirv::Instruction& each : source_.instructions()) {
            if (each.opcode() == OpFunction) {
                break;
            }
            if ((each.opcode() == OpConstantComposite || each.opcode() == OpSpecConstantComposite) &&
                decoration(each.result(), spv::Decoration::BuiltIn) ==
                    static_cast<spirv::Word>(spv::BuiltIn::WorkgroupSize)) {
                operands = each.operands();
                areIds = true;
            }
        }
    }
    entry.detail = 0;
    texts.resize(areIds ? 2 : texts.size());
    for (const spirv::Word word : operands) {
        const spirv::Instruction* constant = areIds ? source_.find(word) : nullptr;
        const bool isPlain = constant != nullptr && constant->opcode() == OpConstant;
        entry.detail = hashOf(entry.detail, !areIds ? word : isPlain ? constant->operand(0) : hashOfDeclaration(word));
        if (areIds) {
            texts.push_back(isPlain ? std::to_string(constant->operand(0)) : listing_.idName(word));
        }
    }
    entry.order[1] = 1 + static_cast<std::uint64_t>(mode);
    entry.key = hashOf(Tag::Mode, entry.key, mode);
    entry.where = "mode";
    entry.type = fmt::format("{}", fmt::join(std::span(texts).subspan(1), " "));
    entry.name.clear();
    entry.origin = id;
    intern(std::move(entry));
}

void Declarations::listSpecConstants() {
    for (const ir::ValueId global : module_.globals()) {
        const auto specId = module_[global].op == ir::Op::SpecConstant
                                ? decoration(module_.spirvIdOf(global), spv::Decoration::SpecId)
                                : std::nullopt;
        if (specId) {
            intern({.group = Item::Group::SpecConstant,
                    .order = {*specId},
                    .key = hashOf(Tag::SpecConstant, *specId),
                    .detail = hashOfDeclaration(module_.spirvIdOf(global)),
                    .where = fmt::format("constant {}", *specId),
                    .type = module_.typeOf(global).name,
                    .name = ir::valueName(module_, global),
                    .notes = " = " + ir::constantText(module_, global),
                    .origin = module_[global].origin});
        }
    }
}

std::uint32_t Declarations::intern(Item item) {
    const auto [found, isNew] =
        itemByHash_.try_emplace(hashOf(item.key, item.detail), static_cast<std::uint32_t>(items_.size()));
    if (isNew) {
        items_.push_back(std::move(item));
    }
    return found->second;
}

} // namespace phiscope::compare
