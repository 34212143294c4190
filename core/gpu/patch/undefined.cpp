#include "core/gpu/patch/undefined.h"

#include "core/gpu/reflect/types.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <random>

namespace phiscope::gpu {
namespace {

using enum spv::Op;

constexpr std::uint32_t longestConstant = 16384;
constexpr int deepestNesting = 64;

/// A constant with `value` in all its numbers, or 0 for a type that can have none.
spirv::Id filled(Patch& patch, spirv::Id type, double value, int depth = 0) {
    const spirv::Module& module = patch.module();
    if (const auto vector = vectorType(module, type)) {
        // Narrow types may be for storage only, and then have no constants.
        const bool computes =
            vector->scalar.bits >= 32 || module.declares(vector->scalar.isReal()     ? spv::Capability::Float16
                                                         : vector->scalar.bits == 16 ? spv::Capability::Int16
                                                                                     : spv::Capability::Int8);
        return computes ? patch.splat(type, value) : 0;
    }
    const spirv::Instruction& definition = definitionOf(module, type);
    const auto count = elementCount(module, type);
    const bool specialized =
        definition.opcode() == OpTypeArray && definitionOf(module, definition.operand(1)).opcode() != OpConstant;
    if (depth > deepestNesting || specialized ||
        (definition.opcode() != OpTypeStruct && count.value_or(UINT32_MAX) > longestConstant)) {
        return 0;
    }
    Words parts;
    for (const spirv::Id part : count ? definition.operands().first(1) : definition.operands()) {
        parts.insert(parts.end(), count.value_or(1), filled(patch, part, value, depth + 1));
    }
    return std::ranges::count(parts, 0) == 0 ? patch.constant(OpConstantComposite, type, parts) : 0;
}

void initialize(Patch& patch, const spirv::Instruction& variable, double value) {
    const spirv::Id type = pointeeType(patch.module(), variable.result());
    if (const spirv::Id constant = variable.operands().size() == 1 ? filled(patch, type, value) : 0) {
        patch.statement(OpStore, {variable.result(), constant});
    }
}

/// Whether the entry point may refer to a global variable that starts undefined.
bool startsUndefined(const Patch& patch, const spirv::Instruction& variable) {
    using enum spv::StorageClass;
    const auto storage = static_cast<spv::StorageClass>(variable.operand(0));
    const bool listed = std::ranges::count(patch.entry().interface, variable.result()) != 0;
    const bool old = patch.module().version() < spirv::Version{1, 4};
    const spv::ExecutionModel model = patch.entry().model;
    return (storage == Private && (listed || old)) ||
           (storage == Workgroup && (listed || old) && model == spv::ExecutionModel::GLCompute) ||
           (storage == Output && listed && model == spv::ExecutionModel::Fragment);
}

void pinIndex(Patch& patch, const spirv::Word& index, std::uint32_t count, bool toLast) {
    const spirv::Instruction& definition = definitionOf(patch.module(), index);
    const auto known = constantValue(patch.module(), index);
    if (known && *known >= 0 && *known < count) {
        return;
    }
    const spirv::Id type = definition.type();
    const spirv::Id inRange = patch.value(OpULessThan, patch.type(OpTypeBool), {index, patch.splat(type, count)});
    patch.rewrite(index, patch.value(OpSelect, type, {inRange, index, patch.splat(type, toLast ? count - 1 : 0)}));
}

void pinChain(Patch& patch, const spirv::Instruction& chain, bool toLast) {
    const spirv::Module& module = patch.module();
    spirv::Id type = pointeeType(module, chain.operand(0));
    for (const spirv::Word& index : chain.operands().subspan(1)) {
        const spirv::Instruction& definition = definitionOf(module, type);
        if (const auto count = elementCount(module, type)) {
            pinIndex(patch, index, *count, toLast);
        }
        const bool member = definition.opcode() == OpTypeStruct;
        type = definition.operand(member ? static_cast<std::size_t>(constantValue(module, index).value_or(0)) : 0);
    }
}

bool roundsFreely(const spirv::Module& module, const spirv::Instruction& instruction) {
    if (instruction.opcode() != OpExtInst) {
        return instruction.opcode() >= OpVectorTimesMatrix && instruction.opcode() <= OpMatrixTimesMatrix;
    }
    const spirv::Word number = instruction.operand(1);
    return definitionOf(module, instruction.operand(0)).string(0) == "GLSL.std.450" &&
           ((number >= GLSLstd450Radians && number <= GLSLstd450MatrixInverse) || number == GLSLstd450SmoothStep ||
            (number >= GLSLstd450Length && number <= GLSLstd450Refract && number != GLSLstd450FaceForward));
}

/// A value of 32-bit floats times factors within two steps of one, under the id `result` or a new one.
spirv::Id nudged(Patch& patch, spirv::Id value, spirv::Id type, std::mt19937& random, float step,
                 spirv::Id result = 0) {
    const auto factor = [&] {
        const float number = 1 + static_cast<float>(static_cast<int>(random() % 5) - 2) * step;
        return patch.constant(OpConstant, patch.floatType(), {std::bit_cast<spirv::Word>(number)});
    };
    const auto vector = vectorType(patch.module(), type);
    if (!vector) {
        return patch.value(OpMatrixTimesScalar, type, {value, factor()}, result);
    }
    Words factors(vector->count);
    std::ranges::generate(factors, factor);
    return patch.value(OpFMul, type,
                       {value, vector->count == 1 ? factors[0] : patch.constant(OpConstantComposite, type, factors)},
                       result);
}

bool holdsFloats(const spirv::Module& module, spirv::Id type) {
    const spirv::Instruction& definition = definitionOf(module, type);
    const auto vector = vectorType(module, definition.opcode() == OpTypeMatrix ? definition.operand(0) : type);
    return vector && vector->scalar == Scalar();
}

bool hasRelaxedPrecision(const spirv::Module& module, const spirv::Instruction& instruction) {
    // No code may follow these, and they compute nothing.
    const spv::Op opcode = instruction.opcode();
    return opcode != OpPhi && opcode != OpFunction && opcode != OpFunctionParameter && opcode != OpUndef &&
           module.findDecoration(instruction.result(), spv::Decoration::RelaxedPrecision) != nullptr;
}

bool nudgeWhere(bool (*isLoose)(const spirv::Module&, const spirv::Instruction&), Patch& patch, std::uint32_t seed,
                float step) {
    const spirv::Module& module = patch.module();
    std::mt19937 random(seed);
    bool found = false;
    const auto nudge = [&](spirv::InstructionId id, const spirv::Instruction& instruction) {
        if (instruction.type() == 0 || !isLoose(module, instruction) || !holdsFloats(module, instruction.type())) {
            return;
        }
        found = true;
        patch.moveBefore(id);
        for (std::size_t at = 0; at < instruction.operands().size(); ++at) {
            const spirv::Word& operand = instruction.operands()[at];
            const spirv::Instruction* used =
                instruction.operandKinds()[at] == spirv::WordKind::Id ? module.find(operand) : nullptr;
            if (used != nullptr && used->type() != 0 && used->opcode() != OpFunction &&
                holdsFloats(module, used->type())) {
                patch.rewrite(operand, nudged(patch, operand, used->type(), random, step));
            }
        }
        const spirv::Id raw = patch.newId();
        patch.rewrite(instruction.words()[2], raw);
        patch.moveBefore(spirv::InstructionId(id.index + 1));
        nudged(patch, raw, instruction.type(), random, step, instruction.result());
    };
    forEachInstruction(module, calledFunctions(module, patch.entry()), nudge);
    return found;
}

} // namespace

bool nudgeRounding(Patch& patch, std::uint32_t seed) {
    return nudgeWhere(roundsFreely, patch, seed, 0x1p-23F);
}

bool nudgeRelaxedPrecision(Patch& patch, std::uint32_t seed) {
    return nudgeWhere(hasRelaxedPrecision, patch, seed, 0x1p-11F);
}

void pinUndefinedValues(Patch& patch, double value) {
    const spirv::Module& module = patch.module();
    patch.moveToEntry();
    for (const spirv::Instruction& global : module.instructions().first(module.functions().front().first.index)) {
        if (global.opcode() == OpVariable && startsUndefined(patch, global)) {
            initialize(patch, global, value);
        }
    }
    if (patch.entry().model == spv::ExecutionModel::GLCompute) {
        const spirv::Id scope = patch.uintConstant(static_cast<std::uint32_t>(spv::Scope::Workgroup));
        const auto semantics = spv::MemorySemanticsMask::AcquireRelease | spv::MemorySemanticsMask::WorkgroupMemory;
        patch.statement(OpControlBarrier, {scope, scope, patch.uintConstant(static_cast<std::uint32_t>(semantics))});
    }
    forEachInstruction(module, calledFunctions(module, patch.entry()),
                       [&](spirv::InstructionId id, const spirv::Instruction& instruction) {
                           if (instruction.opcode() == OpLabel) {
                               patch.moveToCodeFrom(id);
                           } else if (instruction.opcode() == OpVariable) {
                               initialize(patch, instruction, value);
                           }
                           for (std::size_t at = 0; at < instruction.operands().size(); ++at) {
                               const spirv::Word& operand = instruction.operands()[at];
                               const spirv::Instruction* used = instruction.operandKinds()[at] == spirv::WordKind::Id
                                                                    ? module.find(operand)
                                                                    : nullptr;
                               if (const spirv::Id constant = used != nullptr && used->opcode() == OpUndef
                                                                  ? filled(patch, used->type(), value)
                                                                  : 0) {
                                   patch.rewrite(operand, constant);
                               }
                           }
                       });
}

void pinIndices(Patch& patch, bool toLast) {
    const spirv::Module& module = patch.module();
    forEachInstruction(module, calledFunctions(module, patch.entry()),
                       [&](spirv::InstructionId id, const spirv::Instruction& instruction) {
                           const spv::Op opcode = instruction.opcode();
                           patch.moveBefore(id);
                           if (isAccessChain(opcode)) {
                               pinChain(patch, instruction, toLast);
                           } else if (opcode == OpVectorExtractDynamic || opcode == OpVectorInsertDynamic) {
                               const auto count =
                                   elementCount(module, definitionOf(module, instruction.operand(0)).type());
                               pinIndex(patch, instruction.operands().back(), count.value_or(1), toLast);
                           }
                       });
}

} // namespace phiscope::gpu
