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

    /// A set of inputs that ran; see `inputSet`.
    struct Trial {
        Variation variation;
        /// NotRun for one that was set aside.
        Result result{};
    };
    std::vector<Trial> trials;
    /// Neither shader was made from the other.
    bool isOfPair = false;
    /// Some set agreed only as closely as the first's RelaxedPrecision asks.
    bool neededRelaxedPrecision = false;

    /// They agreed, but on nothing that proves anything.
    [[nodiscard]] bool isInconclusive() const { return result == Result::Same && trivial; }
};

/// The defaults, two plain variations, and then those that aim at the constants that either shader's branches test.
/// Each has its index as its seed, and users count them from 1.
std::vector<Variation> variationsFor(const Shader& first, const Shader& second);

/// The user's inputs, with all that they leave open varied. The variation of seed 0 changes nothing but the size.
Inputs inputSet(Inputs given, const Variation& variation);

/// Runs two builds of a shader on the user's inputs and on their variations, until every block has been reached.
Verdict verify(const Runner& runner, const Shader& original, const Shader& translated, const Inputs& given = {});

/// The same for two shaders of which neither was made from the other, so that each may have inputs of its own.
Verdict verifyPair(const Runner& runner, const Shader& first, const Shader& second, const Inputs& given = {});

/// `same, 3 sets of inputs, 4 of 4 blocks reached`.
std::string describe(const Verdict& verdict);

/// Whether the two outcomes are as close as the original's RelaxedPrecision asks: wherever they differ, it is by little
/// more than the original moves when what is so decorated is rounded to about 16 bits.
bool relaxedPrecisionExplains(const Runner& runner, const Plan& plan, const Shader& original, const Outcome& outcome,
                              const Outcome& other);

/// Why the original has no one result for this plan, if that can be shown. It gave `outcome` once, and the other
/// build gave `other` if it ran.
std::optional<std::string> findExcuse(const Runner& runner, const Plan& plan, const Shader& original,
                                      const Outcome& outcome, const std::optional<Outcome>& other);

} // namespace phiscope::gpu
