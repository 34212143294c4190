#pragma once

#include "core/lint/spread.h"
#include "core/lint/trial.h"
#include "core/spirv/module.h"

namespace phiscope::lint {

/// Which instructions of the input owe something to what a trial had to guess.
class Guesses {
public:
    /// Whether it counts as a guess that there are workgroups beyond those that ran.
    enum class Workgroups : std::uint8_t { AsRun, AnyMore };

    /// `module` is the one for analysis, and not the one that ran.
    Guesses(const ir::Module& module, const Trial& trial, Workgroups workgroups);

    /// Whether it runs at all, or how often.
    bool decideWhether(spirv::InstructionId instruction) const;
    /// The place that it accesses.
    bool decideWhere(spirv::InstructionId instruction) const { return addresses_.contains(instruction); }
    bool decideAnyBranch() const { return !blocks_.empty(); }

private:
    const spirv::Module& source_;
    std::set<spirv::BlockId> blocks_;
    std::set<spirv::InstructionId> addresses_;
};

/// Whether the user gave all of a variable's buffer, and so its length too.
bool isWhollyGiven(const ir::Module& module, ir::ValueId variable, const gpu::Inputs& inputs);

} // namespace phiscope::lint
