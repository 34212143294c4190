#include "core/gpu/reflect/types.h"

#include "core/gpu/job/job.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace phiscope::gpu {
namespace {

using enum spv::Op;

// Bounds the work on a chain of OpSpecConstantOp; real array lengths take two or three steps.
constexpr int deepestExpression = 12;

std::optional<double> applyInteger(spv::Op operation, std::int64_t a, std::int64_t b, std::int64_t c) {
    switch (operation) {
    case OpSConvert:
    case OpUConvert: return a;
    case OpSNegate: return -a;
    case OpIAdd: return a + b;
    case OpISub: return a - b;
    case OpIMul: return static_cast<double>(a) * static_cast<double>(b);
    case OpUDiv:
    case OpSDiv: return b == 0 ? std::nullopt : std::optional<double>(a / b);
    case OpUMod:
    case OpSRem:
    case OpSMod: return b == 0 ? std::nullopt : std::optional<double>(a % b);
    case OpShiftLeftLogical: return std::ldexp(static_cast<double>(a), static_cast<int>(b & 63));
    case OpShiftRightLogical:
    case OpShiftRightArithmetic: return a >> (b & 63);
    case OpBitwiseAnd: return a & b;
    case OpBitwiseOr: return a | b;
    case OpBitwiseXor: return a ^ b;
    case OpIEqual: return a == b;
    case OpINotEqual: return a != b;
    case OpULessThan:
    case OpSLessThan: return a < b;
    case OpUGreaterThan:
    case OpSGreaterThan: return a > b;
    case OpSelect: return a != 0 ? b : c;
    default: return std::nullopt;
    }
}

std::optional<double> evaluate(const spirv::Module& module, spirv::Id id, int depth) {
    const spirv::Instruction& constant = definitionOf(module, id);
    const auto type = constant.type() != 0 ? vectorType(module, constant.type()) : std::nullopt;
    if (!type || type->count != 1 || depth > deepestExpression) {
        return std::nullopt;
    }
    switch (constant.opcode()) {
    case OpConstantTrue:
    case OpSpecConstantTrue: return 1;
    case OpConstantNull:
    case OpConstantFalse:
    case OpSpecConstantFalse: return 0;
    case OpConstant:
    case OpSpecConstant:
        return readScalar(type->scalar, {reinterpret_cast<const std::uint8_t*>(constant.operands().data()),
                                         constant.operands().size_bytes()});
    case OpSpecConstantOp: break;
    default: return std::nullopt;
    }
    const auto operation = static_cast<spv::Op>(constant.operand(0));
    if (operation == OpCompositeExtract) {
        const spirv::Instruction& whole = definitionOf(module, constant.operand(1));
        const bool listed = whole.opcode() == OpSpecConstantComposite || whole.opcode() == OpConstantComposite;
        return listed ? evaluate(module, whole.operand(constant.operand(2)), depth + 1) : std::nullopt;
    }
    std::array<std::int64_t, 3> arguments{};
    for (std::size_t at = 1; at < constant.operands().size() && at <= arguments.size(); ++at) {
        const auto argument = evaluate(module, constant.operand(at), depth + 1);
        if (!argument || !(std::abs(*argument) < 0x1p53)) {
            return std::nullopt;
        }
        arguments[at - 1] = static_cast<std::int64_t>(*argument);
    }
    return applyInteger(operation, arguments[0], arguments[1], arguments[2]);
}

} // namespace

const spirv::Instruction& definitionOf(const spirv::Module& module, spirv::Id id) {
    const spirv::Instruction* found = module.find(id);
    if (found == nullptr) {
        throw CannotRun(fmt::format("%{} is not defined", id));
    }
    return *found;
}

std::optional<VectorType> vectorType(const spirv::Module& module, spirv::Id type) {
    const spirv::Instruction& whole = definitionOf(module, type);
    const bool isVector = whole.opcode() == OpTypeVector;
    const spirv::Instruction& part = isVector ? definitionOf(module, whole.operand(0)) : whole;
    const std::uint32_t count = isVector ? whole.operand(1) : 1;
    const auto bits = static_cast<std::uint8_t>(part.operand(0));
    switch (part.opcode()) {
    case OpTypeBool: return VectorType{{Numeric::Bool, 32}, count, part.result()};
    case OpTypeInt:
        return VectorType{{part.operand(1) != 0 ? Numeric::Int : Numeric::Uint, bits}, count, part.result()};
    case OpTypeFloat: return VectorType{{bits < 16 ? Numeric::Uint : Numeric::Float, bits}, count, part.result()};
    default: return std::nullopt;
    }
}

spirv::Id pointeeType(const spirv::Module& module, spirv::Id pointer) {
    const spirv::Instruction& value = definitionOf(module, pointer);
    return value.opcode() == spirv::newer::untypedVariable ? value.operand(1)
                                                           : definitionOf(module, value.type()).operand(1);
}

std::optional<double> constantValue(const spirv::Module& module, spirv::Id id) {
    return evaluate(module, id, 0);
}

std::optional<std::uint32_t> elementCount(const spirv::Module& module, spirv::Id type) {
    const spirv::Instruction& definition = definitionOf(module, type);
    if (definition.opcode() == OpTypeVector || definition.opcode() == OpTypeMatrix) {
        return definition.operand(1);
    }
    const auto length =
        definition.opcode() == OpTypeArray ? constantValue(module, definition.operand(1)) : std::nullopt;
    if (!length || *length < 1 || *length > UINT32_MAX) {
        return std::nullopt;
    }
    return static_cast<std::uint32_t>(*length);
}

bool isArray(const spirv::Module& module, spirv::Id type) {
    const spv::Op opcode = definitionOf(module, type).opcode();
    return opcode == OpTypeArray || opcode == OpTypeRuntimeArray;
}

std::optional<spirv::Word> decorationValue(const spirv::Module& module, spirv::Id id, spv::Decoration kind,
                                           spirv::Word member) {
    const spirv::Decoration* decoration = module.findDecoration(id, kind, member);
    return decoration != nullptr && !decoration->operands.empty() ? std::optional(decoration->operands[0])
                                                                  : std::nullopt;
}

std::vector<spirv::FunctionId> calledFunctions(const spirv::Module& module, const spirv::EntryPoint& entry) {
    std::vector<spirv::FunctionId> functions{module.functionOf(module.definition(entry.function))};
    std::set<spirv::Id> seen{entry.function};
    for (std::size_t next = 0; next < functions.size(); ++next) {
        const spirv::FunctionId caller = functions[next];
        forEachInstruction(module, {&caller, 1}, [&](spirv::InstructionId, const spirv::Instruction& instruction) {
            if (instruction.opcode() == OpFunctionCall && seen.insert(instruction.operand(0)).second) {
                functions.push_back(module.functionOf(module.definition(instruction.operand(0))));
            }
        });
    }
    return functions;
}

} // namespace phiscope::gpu
