#include "core/gpu/reflect/usage.h"

#include "core/gpu/reflect/types.h"
#include "core/spirv/branches.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace phiscope::gpu {
namespace {

using enum spv::Op;
using Sources = std::unordered_multimap<spirv::Id, spirv::Id>;

bool comparesDepth(spv::Op opcode) {
    switch (opcode) {
    case OpImageSampleDrefImplicitLod:
    case OpImageSampleDrefExplicitLod:
    case OpImageSampleProjDrefImplicitLod:
    case OpImageSampleProjDrefExplicitLod:
    case OpImageDrefGather:
    case OpImageSparseSampleDrefImplicitLod:
    case OpImageSparseSampleDrefExplicitLod:
    case OpImageSparseDrefGather: return true;
    default: return false;
    }
}

/// Notes where an image or a sampler can have come from.
void noteSources(const spirv::Module& module, const spirv::Instruction& instruction, Sources& sources) {
    switch (instruction.opcode()) {
    case OpSampledImage: sources.emplace(instruction.result(), instruction.operand(1)); [[fallthrough]];
    case OpLoad:
    case OpImage:
    case OpCopyObject:
    case OpAccessChain:
    case OpInBoundsAccessChain: sources.emplace(instruction.result(), instruction.operand(0)); break;
    case OpStore: sources.emplace(instruction.operand(0), instruction.operand(1)); break;
    case OpFunctionCall:
        // Parameters follow their OpFunction directly.
        for (std::size_t argument = 1; argument < instruction.operands().size(); ++argument) {
            const std::size_t parameter = module.definition(instruction.operand(0)).index + argument;
            sources.emplace(module.instructions()[parameter].result(), instruction.operand(argument));
        }
        break;
    default: break;
    }
}

std::unordered_set<spirv::Id> traceBack(std::vector<spirv::Id> pending, const Sources& sources) {
    std::unordered_set<spirv::Id> reached;
    while (!pending.empty()) {
        const spirv::Id id = pending.back();
        pending.pop_back();
        if (reached.insert(id).second) {
            for (auto [source, end] = sources.equal_range(id); source != end; ++source) {
                pending.push_back(source->second);
            }
        }
    }
    return reached;
}

/// Follows the indices of descriptors back to the inputs that they come from, so that guesses can stay in range.
class IndexTracer {
public:
    IndexTracer(const spirv::Module& module, const Sources& sources, Usage& usage)
        : module_(module), sources_(sources), usage_(usage) {}

    /// The chain starts at an array of descriptors.
    void trace(const spirv::Instruction& chain) {
        array_ = chain.operand(0);
        pending_ = {{chain.operand(1), 0}};
        while (!pending_.empty()) {
            const auto [id, added] = pending_.back();
            pending_.pop_back();
            if (seen_.insert({array_, id, added}).second) {
                follow(definitionOf(module_, id), added);
            }
        }
    }

private:
    // More would exceed the limits of small devices. An index past these wraps around.
    static constexpr std::uint32_t mostDescriptors = 64;
    static constexpr std::uint32_t fewestChoices = 4;

    /// The index is this value plus `added`.
    void follow(const spirv::Instruction& value, std::uint32_t added) {
        if (const auto constant = smallConstant(value.result())) {
            makeRoom(*constant + added + 1);
            return;
        }
        switch (value.opcode()) {
        case OpLoad:
        case OpCopyObject:
        case OpBitcast:
        case OpSConvert:
        case OpUConvert: pending_.emplace_back(value.operand(0), added); break;
        case OpIAdd:
            for (const std::size_t side : {0, 1}) {
                if (const auto constant = smallConstant(value.operand(side)); constant && added < mostDescriptors) {
                    pending_.emplace_back(value.operand(1 - side), added + *constant);
                }
            }
            break;
        case OpPhi:
            for (std::size_t at = 0; at < value.operands().size(); at += 2) {
                pending_.emplace_back(value.operand(at), added);
            }
            break;
        case OpAccessChain:
        case OpInBoundsAccessChain:
        case OpCompositeExtract: followPart(value, added); break;
        case OpVariable: limit({value.result(), spirv::Decoration::noMember}, added); [[fallthrough]];
        case OpFunctionParameter:
            for (auto [source, end] = sources_.equal_range(value.result()); source != end; ++source) {
                pending_.emplace_back(source->second, added);
            }
            break;
        default: break;
        }
    }

    void followPart(const spirv::Instruction& part, std::uint32_t added) {
        const bool isChain = isAccessChain(part.opcode());
        spirv::Id type =
            isChain ? pointeeType(module_, part.operand(0)) : definitionOf(module_, part.operand(0)).type();
        std::optional<std::pair<spirv::Id, spirv::Word>> innermost;
        for (const spirv::Word index : part.operands().subspan(1)) {
            const spirv::Instruction& whole = definitionOf(module_, type);
            spirv::Word member = 0;
            if (whole.opcode() == OpTypeStruct) {
                member = isChain ? static_cast<spirv::Word>(constantValue(module_, index).value_or(0)) : index;
                innermost = {type, member};
            }
            type = whole.operand(member);
        }
        if (innermost) {
            limit(*innermost, added);
        }
        pending_.emplace_back(part.operand(0), added);
    }

    void limit(std::pair<spirv::Id, spirv::Word> holder, std::uint32_t added) {
        const std::uint32_t count = makeRoom(added + fewestChoices);
        if (count > added) {
            std::uint32_t& choices = usage_.descriptorChoices.try_emplace(holder, count - added).first->second;
            choices = std::min(choices, count - added);
        }
    }

    /// Returns how many descriptors the array then has.
    std::uint32_t makeRoom(std::uint32_t count) {
        if (const auto stated = elementCount(module_, pointeeType(module_, array_))) {
            return *stated;
        }
        std::uint32_t& needed = usage_.descriptorsNeeded[array_];
        needed = std::max({needed, runtimeDescriptorCount, std::min(count, mostDescriptors)});
        return needed;
    }

    [[nodiscard]] std::optional<std::uint32_t> smallConstant(spirv::Id id) const {
        const auto value = constantValue(module_, id);
        if (!value || !(*value >= 0 && *value <= UINT16_MAX)) {
            return std::nullopt;
        }
        return static_cast<std::uint32_t>(*value);
    }

    const spirv::Module& module_;
    const Sources& sources_;
    Usage& usage_;
    spirv::Id array_ = 0;
    std::vector<std::pair<spirv::Id, std::uint32_t>> pending_;
    std::set<std::array<std::uint32_t, 3>> seen_;
};

bool picksDescriptor(const spirv::Module& module, const spirv::Instruction& instruction) {
    return isAccessChain(instruction.opcode()) && instruction.operands().size() > 1 &&
           module.findDecoration(instruction.operand(0), spv::Decoration::Binding) != nullptr &&
           isArray(module, pointeeType(module, instruction.operand(0)));
}

void noteAddressCast(const spirv::Module& module, const spirv::Instruction& instruction, Usage& usage) {
    if ((instruction.opcode() == OpConvertUToPtr || instruction.opcode() == OpBitcast) &&
        definitionOf(module, instruction.type()).opcode() == OpTypePointer) {
        if (const auto integer = vectorType(module, definitionOf(module, instruction.operand(0)).type())) {
            usage.addressCasts.emplace(integer->count, instruction.type());
        }
    }
}

void noteConstant(const spirv::Module& module, spirv::Id id, BranchConstants& constants) {
    const spirv::Instruction& constant = definitionOf(module, id);
    const auto type = vectorType(module, constant.type());
    const bool composite = constant.opcode() == OpConstantComposite;
    for (const spirv::Id part : composite ? constant.operands() : std::span<const spirv::Id>(&id, 1)) {
        const auto value = constantValue(module, part);
        if (type && value && std::isfinite(*value)) {
            (type->scalar.isReal() ? constants.reals : constants.integers).insert(*value);
        }
    }
}

} // namespace

Usage findUsage(const spirv::Module& module, const spirv::EntryPoint& entry) {
    Usage usage;
    Sources sources;
    std::vector<spirv::Id> compared;
    std::vector<const spirv::Instruction*> descriptorPicks;
    int rowVectorLead = 0;
    forEachInstruction(module, calledFunctions(module, entry),
                       [&](spirv::InstructionId, const spirv::Instruction& instruction) {
                           const spv::Op opcode = instruction.opcode();
                           for (std::size_t at = 0; at < instruction.operands().size(); ++at) {
                               const spirv::Instruction* used = instruction.operandKinds()[at] == spirv::WordKind::Id
                                                                    ? module.find(instruction.operand(at))
                                                                    : nullptr;
                               if (used != nullptr &&
                                   (used->opcode() == OpVariable || used->opcode() == spirv::newer::untypedVariable)) {
                                   usage.variables.insert(used->result());
                               }
                           }
                           noteSources(module, instruction, sources);
                           if (comparesDepth(opcode)) {
                               compared.push_back(instruction.operand(0));
                           } else if (opcode == OpVectorTimesMatrix || opcode == OpMatrixTimesVector) {
                               // Small matrices are often built in the shader and used either way, so transforms
                               // decide.
                               const int weight = elementCount(module, instruction.type()) == 4U ? 100 : 1;
                               rowVectorLead += opcode == OpVectorTimesMatrix ? weight : -weight;
                           }
                           usage.fetchesTexels |= opcode == OpImageFetch;
                           noteAddressCast(module, instruction, usage);
                           if (picksDescriptor(module, instruction)) {
                               descriptorPicks.push_back(&instruction);
                           }
                       });
    IndexTracer tracer(module, sources, usage);
    for (const spirv::Instruction* pick : descriptorPicks) {
        tracer.trace(*pick);
    }
    usage.compared = traceBack(std::move(compared), sources);
    usage.rowVectors = rowVectorLead > 0;
    return usage;
}

BranchConstants findBranchConstants(const spirv::Module& module, const spirv::EntryPoint& entry) {
    BranchConstants constants;
    forEachInstruction(
        module, calledFunctions(module, entry), [&](spirv::InstructionId, const spirv::Instruction& instruction) {
            if (instruction.opcode() >= OpIEqual && instruction.opcode() <= OpFUnordGreaterThanEqual) {
                noteConstant(module, instruction.operand(0), constants);
                noteConstant(module, instruction.operand(1), constants);
            } else if (instruction.opcode() == OpSwitch) {
                const Scalar selector =
                    vectorType(module, definitionOf(module, instruction.operand(0)).type()).value().scalar;
                for (const spirv::SwitchCase& label : spirv::switchCases(instruction)) {
                    constants.integers.insert(readScalar(
                        selector, {reinterpret_cast<const std::uint8_t*>(&label.literal), sizeof label.literal}));
                }
            }
        });
    return constants;
}

} // namespace phiscope::gpu
