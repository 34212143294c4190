#pragma once

#include "core/ir/module.h"

namespace phiscope::eval {

/// How many lanes were at work, of those that waves spent on some instructions. A helper is not at work.
struct Share {
    std::uint64_t working = 0;
    std::uint64_t spent = 0;

    /// 1 for what never ran.
    double fraction() const { return spent == 0 ? 1 : static_cast<double>(working) / static_cast<double>(spent); }
    Share& operator+=(Share other) {
        working += other.working;
        spent += other.spent;
        return *this;
    }
};

/// What divergence cost. Runs of one module add to it.
struct Activity {
    /// By the index of an instruction.
    std::vector<Share> instructions;
    /// In the order that they started.
    std::vector<Share> waves;

    Share of(ir::ValueId instruction) const {
        return instruction.index < instructions.size() ? instructions[instruction.index] : Share();
    }
    /// Of all instructions under a node, without those of the functions that they call.
    Share of(const ir::Module& module, ir::NodeId node) const {
        Share share;
        for (const ir::NodeId block : module.blocksIn(node)) {
            for (const ir::ValueId instruction : module.instructions(block)) {
                share += of(instruction);
            }
        }
        return share;
    }
};

} // namespace phiscope::eval
