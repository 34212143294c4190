#pragma once

#include "core/ir/module.h"
#include "core/spirv/instruction.h"

// A carried instruction's operands are its ids. Its literals are its opcode, whether it has a result type and a result
// id, and then a pair for each operand word: whether it is an id, and the word itself if it is not.

namespace phiscope::ir::carried {

constexpr std::uint32_t opcodeAt = 0;
constexpr std::uint32_t hasTypeAt = 1;
constexpr std::uint32_t hasResultAt = 2;
constexpr std::uint32_t firstPairAt = 3;

inline spv::Op opcodeOf(const Module& module, ValueId value) {
    return static_cast<spv::Op>(module.literals(value)[opcodeAt]);
}

/// Calls `onId(ValueId)` or `onWord(Word)` for each operand word in turn.
template <typename OnId, typename OnWord>
void forEachWord(const Module& module, ValueId value, OnId onId, OnWord onWord) {
    const auto literals = module.literals(value);
    std::uint32_t nextOperand = 0;
    for (std::uint32_t at = firstPairAt; at < literals.size(); at += 2) {
        if (literals[at] != 0) {
            onId(module.operands(value)[nextOperand++]);
        } else {
            onWord(literals[at + 1]);
        }
    }
}

} // namespace phiscope::ir::carried

namespace phiscope::ir {

/// For an instruction in a block: a variable, typed or, as a carried instruction, untyped.
inline bool isLocalVariable(const Module& module, ValueId value) {
    const Op op = module[value].op;
    return op == Op::Variable ||
           (op == Op::Carried && carried::opcodeOf(module, value) == spirv::newer::untypedVariable);
}

/// OpUntypedAccessChainKHR and its form in bounds. Their operands are a type, the base and the indices.
inline bool isUntypedAccess(const Module& module, ValueId value) {
    // Newer than the oldest headers we build with.
    constexpr auto plain = static_cast<spv::Op>(4419);
    constexpr auto inBounds = static_cast<spv::Op>(4420);
    return module[value].op == Op::Carried &&
           (carried::opcodeOf(module, value) == plain || carried::opcodeOf(module, value) == inBounds);
}

} // namespace phiscope::ir
