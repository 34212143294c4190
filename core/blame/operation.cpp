#include "core/blame/operation.h"

#include "core/eval/evaluate.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace phiscope::blame {
namespace {

/// The op table is stricter, since a NaN or the sign of a zero can tell the order of these. Neither is held against a
/// compiler.
bool commutesOnPlainNumbers(ir::Op op) {
    using enum ir::Op;
    constexpr std::array ops{FOrdEqual, FOrdNotEqual, FUnordEqual, FUnordNotEqual, LogicalEqual, LogicalNotEqual,
                             FMin,      FMax,         UMin,        UMax,           SMin,         SMax};
    return ir::info(op).effects.commutes || std::ranges::find(ops, op) != ops.end();
}

bool isLanewiseFormula(spirv::Word glsl) {
    return (glsl >= GLSLstd450Round && glsl <= GLSLstd450InverseSqrt) || glsl == GLSLstd450Step ||
           glsl == GLSLstd450SmoothStep || (glsl >= GLSLstd450NMin && glsl <= GLSLstd450NClamp);
}

} // namespace

bool isAtomic(spv::Op opcode) {
    using enum spv::Op;
    return (opcode >= OpAtomicLoad && opcode <= OpAtomicXor) || opcode == OpAtomicFAddEXT ||
           opcode == OpAtomicFMinEXT || opcode == OpAtomicFMaxEXT;
}

Operation operationOf(const LogScript& script, const spirv::Instruction& instruction) {
    using enum ir::Typing;
    const spirv::Word glsl = script.glslNumberOf(instruction);
    const bool scales =
        instruction.opcode() == spv::Op::OpVectorTimesScalar || instruction.opcode() == spv::Op::OpMatrixTimesScalar;
    const spv::Op opcode = scales ? spv::Op::OpFMul : instruction.opcode();
    Operation operation{.meaning = mix(static_cast<std::uint64_t>(opcode), glsl)};
    const std::optional<ir::Op> op = glsl != 0 ? ir::opForGlsl(glsl) : ir::opForOpcode(opcode);
    if (!op) {
        operation.isLanewise = isLanewiseFormula(glsl);
        return operation;
    }
    const ir::OpInfo& info = ir::info(*op);
    constexpr std::array lanewise{FloatMath, IntMath, Shift, BitField, FloatCompare, IntCompare, Logic, Lanewise};
    const bool keepsLanes = *op == ir::Op::Bitcast && script.leafCount(instruction.type()) ==
                                                          script.leafCount(script.typeOf(instruction.operand(0)));
    operation.isLanewise = keepsLanes || std::ranges::find(lanewise, info.typing) != lanewise.end();
    operation.commutes = commutesOnPlainNumbers(*op);
    // A sample takes derivatives too, but those follow from its own coordinates nearly always.
    operation.isHearsay = isAtomic(opcode) || ir::isSubgroupOp(*op) || (info.effects.needsQuad && !info.effects.reads);
    operation.op = operation.isLanewise && eval::canEvaluate(*op) ? op : std::nullopt;
    return operation;
}

} // namespace phiscope::blame
