#include "core/gpu/reflect/demands.h"

#include "core/gpu/reflect/types.h"
#include "core/gpu/reflect/usage.h"

#include <algorithm>
#include <unordered_map>

namespace phiscope::gpu {
namespace {

using enum spv::Op;

// Newer than the oldest headers we build with.
constexpr auto cooperativeMatrixMulAdd = static_cast<spv::Op>(4459);
constexpr auto groupNonUniformRotate = static_cast<spv::Op>(4431);

/// The sizes of a module's types with no padding. Doubles, because nested arrays can exceed any integer.
std::unordered_map<spirv::Id, double> packedSizes(const spirv::Module& module) {
    std::unordered_map<spirv::Id, double> sizes;
    for (const spirv::Instruction& type : module.instructions().first(module.functions().front().first.index)) {
        double size = 0;
        switch (type.opcode()) {
        case OpTypeBool: size = 4; break;
        case OpTypeInt:
        case OpTypeFloat: size = type.operand(0) / 8.0; break;
        case OpTypePointer: size = 8; break;
        case OpTypeVector:
        case OpTypeMatrix:
        case OpTypeArray: {
            const auto stride = decorationValue(module, type.result(), spv::Decoration::ArrayStride);
            const double element = sizes[type.operand(0)];
            size = (elementCount(module, type.result()).value_or(1) - 1) * (stride ? *stride : element) + element;
            break;
        }
        case OpTypeStruct:
            for (spirv::Word member = 0; member < type.operands().size(); ++member) {
                const auto offset = decorationValue(module, type.result(), spv::Decoration::Offset, member);
                size = std::max(size, (offset ? *offset : size) + sizes[type.operand(member)]);
            }
            break;
        default: continue;
        }
        sizes[type.result()] = size;
    }
    return sizes;
}

std::uint64_t sharedBytesOf(const spirv::Module& module, const spirv::EntryPoint& entry) {
    auto sizes = packedSizes(module);
    double apart = 0;
    // Blocks all start at the same byte.
    double largestBlock = 0;
    for (const spirv::Id variable : findUsage(module, entry).variables) {
        if (static_cast<spv::StorageClass>(definitionOf(module, variable).operand(0)) != spv::StorageClass::Workgroup) {
            continue;
        }
        const spirv::Id type = pointeeType(module, variable);
        if (module.findDecoration(type, spv::Decoration::Block) != nullptr) {
            largestBlock = std::max(largestBlock, sizes[type]);
        } else {
            apart += sizes[type];
        }
    }
    return static_cast<std::uint64_t>(std::min(apart + largestBlock, 0x1p62));
}

Demands::Memory memoryOf(const spirv::Module& module, spirv::Id pointer) {
    switch (static_cast<spv::StorageClass>(definitionOf(module, definitionOf(module, pointer).type()).operand(0))) {
    case spv::StorageClass::Workgroup: return Demands::Memory::Shared;
    case spv::StorageClass::Image: return Demands::Memory::Image;
    default: return Demands::Memory::Buffer;
    }
}

void noteAtomic(const spirv::Module& module, const spirv::Instruction& instruction, Demands& demands) {
    using enum Demands::Atomic::Kind;
    const spv::Op opcode = instruction.opcode();
    const bool comparesFloats = opcode == OpAtomicFMinEXT || opcode == OpAtomicFMaxEXT;
    if (!comparesFloats && opcode != OpAtomicFAddEXT && (opcode < OpAtomicLoad || opcode > OpAtomicXor)) {
        return;
    }
    const spirv::Instruction& value =
        opcode == OpAtomicStore ? definitionOf(module, instruction.operand(3)) : instruction;
    const Scalar scalar = vectorType(module, value.type()).value_or(VectorType()).scalar;
    Demands::Atomic atomic{Integer, memoryOf(module, instruction.operand(0)), scalar.bits};
    if (comparesFloats) {
        atomic.kind = FloatMinMax;
    } else if (opcode == OpAtomicFAddEXT) {
        atomic.kind = FloatAdd;
    } else if (scalar.isReal()) {
        atomic.kind = FloatMove;
    }
    if (atomic.kind != Integer || atomic.bits != 32) {
        demands.atomics.insert(atomic);
    }
}

std::optional<Demands::Matrix> matrixOf(const spirv::Module& module, spirv::Id type) {
    const spirv::Instruction* definition = module.find(type);
    if (definition == nullptr || definition->opcode() != spirv::newer::typeCooperativeMatrix) {
        return std::nullopt;
    }
    const auto number = [&](std::size_t operand) {
        return static_cast<std::uint32_t>(
            std::clamp(constantValue(module, definition->operand(operand)).value_or(0), 0.0, 0x1p31));
    };
    Scalar scalar = vectorType(module, definition->operand(0)).value_or(VectorType()).scalar;
    // The operation, and not the type, says what is signed.
    scalar.numeric = scalar.isInteger() ? Numeric::Int : scalar.numeric;
    return Demands::Matrix{scalar, number(1), number(2), number(3), static_cast<Demands::Matrix::Use>(number(4))};
}

void noteMatrices(const spirv::Module& module, const spirv::Instruction& instruction, Demands& demands) {
    const auto result = matrixOf(module, instruction.type());
    if (!result) {
        return;
    }
    demands.matrices.insert(*result);
    if (instruction.opcode() == cooperativeMatrixMulAdd) {
        const auto operand = [&](std::size_t at) {
            return matrixOf(module, definitionOf(module, instruction.operand(at)).type()).value_or(*result);
        };
        demands.products.insert({operand(0), operand(1), operand(2), *result});
    }
}

bool isFloatMode(spv::ExecutionMode mode) {
    using enum spv::ExecutionMode;
    return mode == DenormPreserve || mode == DenormFlushToZero || mode == SignedZeroInfNanPreserve ||
           mode == RoundingModeRTE || mode == RoundingModeRTZ;
}

} // namespace

Demands demandsOf(const spirv::Module& module, const spirv::EntryPoint& entry) {
    Demands demands;
    if (entry.model == spv::ExecutionModel::GLCompute) {
        demands.sharedBytes = sharedBytesOf(module, entry);
    }
    for (const spirv::Instruction& global : module.instructions().first(module.functions().front().first.index)) {
        const auto mode = static_cast<spv::ExecutionMode>(global.operand(1));
        if (global.opcode() == OpExecutionMode && global.operand(0) == entry.function && isFloatMode(mode)) {
            demands.floatModes.push_back({mode, global.operand(2)});
        }
    }
    forEachInstruction(
        module, calledFunctions(module, entry), [&](spirv::InstructionId, const spirv::Instruction& instruction) {
            const spv::Op opcode = instruction.opcode();
            demands.usesSubgroups |= (opcode >= OpGroupNonUniformElect && opcode <= OpGroupNonUniformQuadSwap) ||
                                     opcode == groupNonUniformRotate;
            demands.usesQuads |= opcode == OpGroupNonUniformQuadBroadcast || opcode == OpGroupNonUniformQuadSwap;
            noteAtomic(module, instruction, demands);
            noteMatrices(module, instruction, demands);
        });
    return demands;
}

} // namespace phiscope::gpu
