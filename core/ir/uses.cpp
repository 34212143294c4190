#include "core/ir/uses.h"

#include <algorithm>

namespace phiscope::ir {

void moveToUse(Builder& builder, const Use& use) {
    if (use.user && builder.module()[use.user].op != Op::Phi) {
        builder.moveBefore(use.user);
    } else {
        builder.moveToEnd(use.block);
    }
}

void redirect(Builder& builder, const Use& use, ValueId to) {
    if (use.user) {
        builder.setOperand(use.user, use.operand, to);
    } else {
        builder.setCondition(use.construct, to);
    }
}

Uses::Uses(const Module& module, const Cfg& cfg) {
    for (const NodeId block : cfg.blocks()) {
        forEachUse(module, block, [&](const Use& use) {
            if (use.value && !module[use.value].flags.global) {
                uses_.push_back(use);
            }
        });
    }
    std::ranges::stable_sort(uses_, {}, &Use::value);
}

std::span<const Use> Uses::of(ValueId value) const {
    return std::ranges::equal_range(uses_, value, {}, &Use::value);
}

} // namespace phiscope::ir
