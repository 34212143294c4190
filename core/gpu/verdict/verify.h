#pragma once

#include "core/gpu/plan/plan.h"

namespace phiscope::gpu {

struct Verdict {
    enum class Result : std::uint8_t { Same, Differs, NotRun };

    Result result = Result::NotRun;
    /// What differs, or why nothing ran.
    std::string reason;
    /// The sets of inputs on which the two agreed.
    std::size_t sets = 0;
    /// The sets for which the original has no one result.
    std::size_t setsAside = 0;
    /// The output was flat for every set.
    bool trivial = true;
    std::size_t blocksReached = 0;
    std::size_t blocks = 0;
    /// The inputs that show the difference.
    Inputs inputs;
};

/// Runs two builds of a shader on the default inputs, on variations, and on the constants that its branches test.
Verdict verify(const Runner& runner, const Shader& original, const Shader& translated);

/// The same for two shaders of which neither was made from the other, so that each may have inputs of its own.
Verdict verifyPair(const Runner& runner, const Shader& first, const Shader& second);

/// `same (trivial), 3 sets of inputs, 4 of 4 blocks reached`.
std::string describe(const Verdict& verdict);

/// Why the original has no one result for this plan, if that can be shown. It gave `outcome` once, and the other
/// build gave `other` if it ran.
std::optional<std::string> findExcuse(const Runner& runner, const Plan& plan, const Shader& original,
                                      const Outcome& outcome, const std::optional<Outcome>& other);

} // namespace phiscope::gpu
