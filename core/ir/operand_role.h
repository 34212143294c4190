#pragma once

#include "core/ir/op.h"

namespace phiscope::ir {

/// SPIR-V gives some enumerants as constants, which are operands like any other.
enum class OperandRole : std::uint8_t { Value, Scope, MemorySemantics };

inline OperandRole roleOfOperand(Op op, std::uint32_t index) {
    if (op == Op::ControlBarrier || op == Op::MemoryBarrier) {
        return index + 1 == info(op).arity.operands ? OperandRole::MemorySemantics : OperandRole::Scope;
    }
    const spv::Op opcode = info(op).encoding.opcode;
    const bool isAtomic = (opcode >= spv::Op::OpAtomicLoad && opcode <= spv::Op::OpAtomicXor) || op == Op::AtomicFAdd ||
                          op == Op::AtomicFMin || op == Op::AtomicFMax;
    if (isAtomic && index == 1) {
        return OperandRole::Scope;
    }
    if (isAtomic && (index == 2 || (index == 3 && op == Op::AtomicCompareExchange))) {
        return OperandRole::MemorySemantics;
    }
    return OperandRole::Value;
}

} // namespace phiscope::ir
