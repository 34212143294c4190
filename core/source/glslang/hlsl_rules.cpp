#include "core/source/glslang/hlsl_rules.h"

#include "core/spirv/validate.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace phiscope::source {
namespace {

struct BoundResource {
    spirv::Id variable = 0;
    /// Of its type, within any arrays.
    spv::Op kind{};
    const spirv::Decoration* binding = nullptr;
};

const spirv::Instruction& elementTypeOf(const spirv::Module& module, const spirv::Instruction& variable) {
    const spirv::Instruction* type = module.find(module.find(variable.type())->operand(1));
    while (type->opcode() == spv::Op::OpTypeArray || type->opcode() == spv::Op::OpTypeRuntimeArray) {
        type = module.find(type->operand(0));
    }
    return *type;
}

bool areTextureAndSampler(const std::vector<BoundResource>& resources) {
    return resources.size() == 2 && std::ranges::count(resources, spv::Op::OpTypeImage, &BoundResource::kind) == 1 &&
           std::ranges::count(resources, spv::Op::OpTypeSampler, &BoundResource::kind) == 1;
}

} // namespace

bool hasBufferBlock(const spirv::Module& module) {
    return std::ranges::any_of(module.instructions(), [](const spirv::Instruction& instruction) {
        return instruction.opcode() == spv::Op::OpDecorate &&
               static_cast<spv::Decoration>(instruction.operand(1)) == spv::Decoration::BufferBlock;
    });
}

bool needsLegalizing(const spirv::Module& module) {
    // The types that hold a resource, and the pointers to them.
    std::unordered_set<spirv::Id> opaque;
    for (const spirv::Instruction& instruction : module.instructions()) {
        const auto holdsOpaque = [&](std::span<const spirv::Word> types) {
            return std::ranges::any_of(types, [&](spirv::Id type) { return opaque.contains(type); });
        };
        switch (instruction.opcode()) {
        case spv::Op::OpTypeImage:
        case spv::Op::OpTypeSampler:
        case spv::Op::OpTypeSampledImage:
        case spv::Op::OpTypeRuntimeArray: opaque.insert(instruction.result()); break;
        case spv::Op::OpTypeArray:
        case spv::Op::OpTypeStruct:
            if (holdsOpaque(instruction.operands())) {
                opaque.insert(instruction.result());
            }
            break;
        case spv::Op::OpTypePointer: {
            const auto storage = static_cast<spv::StorageClass>(instruction.operand(0));
            if (opaque.contains(instruction.operand(1)) &&
                (storage == spv::StorageClass::Function || storage == spv::StorageClass::Private)) {
                return true;
            }
            break;
        }
        default: break;
        }
    }
    return spirv::validate(module, "vulkan1.2").has_value();
}

Rebound withBindingsApart(const spirv::Module& module) {
    // By set and binding.
    std::map<spirv::Word, std::map<spirv::Word, std::vector<BoundResource>>> sets;
    for (const spirv::Instruction& instruction : module.instructions()) {
        const spirv::Id id = instruction.result();
        const spirv::Decoration* binding = module.findDecoration(id, spv::Decoration::Binding);
        if (instruction.opcode() == spv::Op::OpVariable && binding != nullptr) {
            const spirv::Decoration* set = module.findDecoration(id, spv::Decoration::DescriptorSet);
            sets[set != nullptr ? set->operands[0] : 0][binding->operands[0]].push_back(
                {id, elementTypeOf(module, instruction).opcode(), binding});
        }
    }
    Rebound rebound{{module.words().begin(), module.words().end()}, {}};
    for (const auto& [set, bindings] : sets) {
        spirv::Word free = bindings.rbegin()->first + 1;
        for (const auto& [binding, resources] : bindings) {
            if (areTextureAndSampler(resources)) {
                continue;
            }
            for (const BoundResource& moved : std::span(resources).subspan(1)) {
                const std::string_view name = module.name(moved.variable);
                rebound.moves.push_back(fmt::format(
                    "{} to {}",
                    name.empty() ? module.name(elementTypeOf(module, *module.find(moved.variable)).result()) : name,
                    free));
                rebound.words[static_cast<std::size_t>(moved.binding->operands.data() - module.words().data())] =
                    free++;
            }
        }
    }
    return rebound;
}

} // namespace phiscope::source
