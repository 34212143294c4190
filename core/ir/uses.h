#pragma once

#include "core/ir/builder.h"
#include "core/ir/cfg.h"

namespace phiscope::ir {

/// An operand of an instruction, or the condition of a construct.
struct Use {
    ValueId value;
    /// Where the value is needed: for a phi's source, at the end of its predecessor.
    NodeId block;
    ValueId user;
    std::uint32_t operand = 0;
    NodeId construct;
};

/// Calls `visit(const Use&)` for each operand of an instruction.
template <typename Visit>
void forEachOperand(const Module& module, ValueId user, Visit visit) {
    const Instruction instruction = module[user];
    const auto operands = module.operands(user);
    for (std::uint32_t index = 0; index < operands.size(); ++index) {
        visit(Use{operands[index], instruction.op == Op::Phi ? module.phiPredecessor(user, index) : instruction.block,
                  user, index});
    }
}

/// The same for each instruction of a block, and for the condition that is read at its end.
template <typename Visit>
void forEachUse(const Module& module, NodeId block, Visit visit) {
    for (const ValueId user : module.instructions(block)) {
        forEachOperand(module, user, visit);
    }
    const NodeId construct = module[block].next ? module[block].next : module[block].parent;
    if (module[construct].condition && blockOfCondition(module, construct) == block) {
        visit(Use{.value = module.condition(construct), .block = block, .construct = construct});
    }
}

/// Puts the cursor where something can be computed for a use.
void moveToUse(Builder& builder, const Use& use);
void redirect(Builder& builder, const Use& use, ValueId to);

/// The uses in one function of its own instructions and parameters. The IR must be whole.
class Uses {
public:
    Uses(const Module& module, const Cfg& cfg);

    /// By value, and for each in program order of the user.
    std::span<const Use> all() const { return uses_; }
    std::span<const Use> of(ValueId value) const;

private:
    std::vector<Use> uses_;
};

} // namespace phiscope::ir
