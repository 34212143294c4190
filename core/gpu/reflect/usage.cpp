#include "core/gpu/reflect/usage.h"

#include "core/gpu/reflect/types.h"
#include "core/spirv/branches.h"

#include <cmath>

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
                       });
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
