#pragma once

#include "core/eval/interpreter.h"
#include "core/lint/finding.h"

// Finds undefined behaviour in a shader, by analysis and by running it in the interpreter. It needs no device.

namespace phiscope::lint {

struct Request {
    /// Empty takes all.
    std::string entryPoint;
    /// The user's own for an entry point. It may throw gpu::CannotRun. With none, all are guessed.
    std::function<gpu::Inputs(const gpu::EntryChoice&)> inputsOf;
    std::uint32_t subgroupSize = eval::usualSubgroupSize;
    /// Once an entry point has taken as many steps, no further workgroup or wave of it is started, unless
    /// the inputs say how many workgroups there are.
    std::uint64_t stepBudget = 4'000'000;
    /// For one workgroup or wave.
    std::uint64_t stepLimit = eval::RunOptions().stepLimit;
    std::function<bool()> isCancelled;
};

struct Report {
    /// In the order of the module, with the notes last.
    std::vector<Finding> findings;
    /// What was only analysed, or run only in part, and why.
    std::vector<Diagnostic> gaps;
    /// In whole or in part.
    std::size_t entryPointsRun = 0;
};

/// Validation is not part of it. Throws Error for an unknown entry point, and if not all can be translated.
Report lint(const std::shared_ptr<const spirv::Module>& module, const Request& request = {});

} // namespace phiscope::lint
