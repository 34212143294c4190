#pragma once

#include "core/spirv/module.h"

namespace phiscope::spirv {

/// SPIR-V's universal limit on how deeply control flow nests. Types and access chains are held to it too.
constexpr std::uint32_t maxNesting = 1023;

struct SwitchCase {
    std::uint64_t literal = 0;
    Id target = 0;
};

/// The pairs of an OpSwitch, whose literals are as wide as its selector.
std::vector<SwitchCase> switchCases(const Instruction& instruction);

/// Calls `visit(Id)` for each label that a terminator names, in its order: true before false, default before cases.
template <typename Visit>
void forEachTarget(const Instruction& terminator, Visit visit) {
    const spv::Op opcode = terminator.opcode();
    if (opcode != spv::Op::OpBranch && opcode != spv::Op::OpBranchConditional && opcode != spv::Op::OpSwitch) {
        return;
    }
    const auto operands = terminator.operands();
    const auto kinds = terminator.operandKinds();
    for (std::size_t at = opcode == spv::Op::OpBranch ? 0 : 1; at < operands.size(); ++at) {
        if (kinds[at] == WordKind::Id) {
            visit(operands[at]);
        }
    }
}

} // namespace phiscope::spirv
