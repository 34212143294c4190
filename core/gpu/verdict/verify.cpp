#include "core/gpu/verdict/verify.h"

#include "core/gpu/patch/undefined.h"
#include "core/gpu/reflect/usage.h"
#include "core/gpu/verdict/coverage.h"
#include "core/gpu/verdict/results.h"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

namespace phiscope::gpu {
namespace {

constexpr Extent pictureSize{64, 64, 1};
// The defaults and the plain variations, which always run.
constexpr std::size_t plainSets = 3;
constexpr std::size_t mostConstantSets = 16;
constexpr std::size_t mixedSets = 6;
constexpr int repeats = 3;
constexpr std::uint32_t roundingTrials = 32;

/// Smallest first, since a large one may become a loop's bound.
std::vector<double> bySize(const std::set<double>& constants) {
    std::vector<double> sorted(constants.begin(), constants.end());
    std::ranges::stable_sort(sorted, {}, [](double value) { return std::abs(value); });
    sorted.resize(std::min(sorted.size(), mostConstantSets));
    return sorted;
}

/// The constants, and a value on each side of every one.
std::vector<double> around(const std::vector<double>& constants, double step) {
    std::vector<double> values;
    for (const double constant : constants) {
        values.insert(values.end(), {constant, constant + step, constant - step});
    }
    return values;
}

std::vector<Variation> variationsFor(const Shader& first, const Shader& second) {
    BranchConstants found = findBranchConstants(first.module(), first.entry());
    BranchConstants more = findBranchConstants(second.module(), second.entry());
    found.integers.merge(more.integers);
    found.reals.merge(more.reals);
    const std::vector<double> integers = bySize(found.integers);
    const std::vector<double> reals = bySize(found.reals);
    std::vector<Variation> variations(plainSets);
    for (const double constant : integers) {
        variations.push_back({.integers = {constant}});
    }
    for (const double constant : reals) {
        variations.push_back({.reals = {constant}});
    }
    for (std::size_t set = 0; set < mixedSets && integers.size() + reals.size() > 0; ++set) {
        variations.push_back({.integers = around(integers, 1), .reals = around(reals, 0.25)});
    }
    for (std::uint32_t index = 0; index < variations.size(); ++index) {
        variations[index].seed = index;
    }
    return variations;
}

/// How the second shader is related to the first.
enum class Kinship : std::uint8_t { Translation, Stranger };

class Verifier {
public:
    Verifier(const Runner& runner, const Shader& original, const Shader& translated, Kinship kinship)
        : runner_(runner), original_(original), translated_(translated), strangers_(kinship == Kinship::Stranger),
          planned_(strangers_ ? original.alsoFeeding(translated) : original), coverage_(original) {}

    Verdict run() {
        for (const Variation& variation : variationsFor(original_, strangers_ ? translated_ : original_)) {
            // A stranger may have branches that the first lacks.
            if (!strangers_ && variation.seed >= plainSets && verdict_.sets >= plainSets && coverage_.isComplete()) {
                break;
            }
            // Workgroups run in any order, so all sets but the first keep to one.
            const Inputs inputs{.size = pictureSize, .oneWorkgroup = variation.seed != 0, .variation = variation};
            try {
                if (!tryInputs(inputs)) {
                    return verdict_;
                }
            } catch (const RunFault& fault) {
                setAside(fmt::format("the {} fails: {}", strangers_ ? "first" : "original", fault.what()));
                if (fault.hung() || (verdict_.sets == 0 && verdict_.setsAside >= plainSets)) {
                    break;
                }
            }
        }
        verdict_.result = verdict_.sets > 0 ? Verdict::Result::Same : Verdict::Result::NotRun;
        verdict_.blocks = coverage_.blockCount();
        verdict_.blocksReached = coverage_.reachedCount();
        return verdict_;
    }

private:
    /// Returns false if the two differ.
    bool tryInputs(const Inputs& inputs) {
        const Plan plan = makePlan(planned_, inputs);
        const Outcome expected = runner_(jobFor(plan, original_));
        std::optional<Outcome> other;
        const std::optional<std::string> difference = differenceFrom(plan, expected, other);
        if (!difference) {
            coverage_.add(runner_, plan);
            ++verdict_.sets;
            verdict_.trivial = verdict_.trivial && isFlat(plan, expected);
        } else if (const auto excuse = findExcuse(runner_, plan, original_, expected, other)) {
            setAside(*excuse);
        } else {
            verdict_.result = Verdict::Result::Differs;
            verdict_.reason = fmt::format("{}, with set {} of inputs", *difference, inputs.variation.seed + 1);
            verdict_.inputs = inputs;
        }
        return verdict_.result != Verdict::Result::Differs;
    }

    [[nodiscard]] std::optional<std::string> differenceFrom(const Plan& plan, const Outcome& expected,
                                                            std::optional<Outcome>& other) const {
        try {
            other = runner_(jobFor(plan, translated_));
            const std::vector<Difference> differences = compare(plan, expected, *other);
            return differences.empty() ? std::nullopt : std::optional(describe(plan, differences.front()));
        } catch (const CannotRun& failure) {
            return fmt::format("only the {} fails: {}", strangers_ ? "second" : "translation", failure.what());
        }
    }

    void setAside(const std::string& reason) {
        if (verdict_.setsAside++ == 0) {
            verdict_.reason = reason;
        }
    }

    const Runner& runner_;
    const Shader& original_;
    const Shader& translated_;
    bool strangers_;
    Shader planned_;
    Coverage coverage_;
    Verdict verdict_;
};

/// Whether every pixel and number that differs also does when the original alone is rounded otherwise. Nearly any
/// picture has some pixel on an edge, so it is not enough that something changes.
bool roundingExplains(const Runner& runner, const Plan& plan, const Shader& original, const Outcome& outcome,
                      const Outcome& other) {
    auto unexplained = placesThatDiffer(plan, outcome, other);
    try {
        for (std::uint32_t trial = 0; trial < roundingTrials && !unexplained.empty(); ++trial) {
            bool hasChoice = false;
            const Job job =
                jobFor(plan, original, [&](Patch& patch, Job&) { hasChoice = nudgeRounding(patch, trial); });
            if (!hasChoice) {
                return false;
            }
            const auto moved = placesThatDiffer(plan, outcome, runner(job));
            // So many more would take luck and not trials.
            if (trial == 0 && unexplained.size() > roundingTrials * (moved.size() + 1)) {
                return false;
            }
            std::erase_if(unexplained, [&](const auto& place) { return std::ranges::binary_search(moved, place); });
        }
    } catch (const CannotRun&) {
        return false;
    }
    return unexplained.empty();
}

Verdict verifyAs(Kinship kinship, const Runner& runner, const Shader& first, const Shader& second) {
    try {
        return Verifier(runner, first, second, kinship).run();
    } catch (const CannotRun& reason) {
        return {.reason = reason.what()};
    }
}

} // namespace

Verdict verify(const Runner& runner, const Shader& original, const Shader& translated) {
    return verifyAs(Kinship::Translation, runner, original, translated);
}

Verdict verifyPair(const Runner& runner, const Shader& first, const Shader& second) {
    return verifyAs(Kinship::Stranger, runner, first, second);
}

std::string describe(const Verdict& verdict) {
    if (verdict.result != Verdict::Result::Same) {
        return (verdict.result == Verdict::Result::Differs ? "differs: " : "not run: ") + verdict.reason;
    }
    return fmt::format(
        "same{}, {} {} of inputs, {} of {} blocks reached{}", verdict.trivial ? " (trivial)" : "", verdict.sets,
        verdict.sets == 1 ? "set" : "sets", verdict.blocksReached, verdict.blocks,
        verdict.setsAside == 0 ? "" : fmt::format("; {} more not run: {}", verdict.setsAside, verdict.reason));
}

std::optional<std::string> findExcuse(const Runner& runner, const Plan& plan, const Shader& original,
                                      const Outcome& outcome, const std::optional<Outcome>& other) {
    const auto differsFrom = [&](const std::optional<Outcome>& reference, const Instrument& instrument) {
        try {
            const auto run = [&] { return runner(jobFor(plan, original, instrument)); };
            return !compare(plan, reference ? *reference : run(), run()).empty();
        } catch (const RunFault&) {
            return true;
        } catch (const CannotRun&) {
            // An experiment that cannot be made shows nothing.
            return false;
        }
    };
    const auto isUnsteady = [&](const std::optional<Outcome>& reference, const Instrument& instrument) {
        return std::ranges::any_of(std::views::iota(0, repeats),
                                   [&](int) { return differsFrom(reference, instrument); });
    };
    // What is undefined may be other garbage each time. It is the cause then if pinning it steadies the result.
    const bool changesByItself = isUnsteady(outcome, {});
    const auto matters = [&](const Instrument& pin) {
        return changesByItself ? !isUnsteady({}, pin) : differsFrom(outcome, pin);
    };
    for (const double value : {0.0, 1.0, 7.0}) {
        if (matters([&](Patch& patch, Job&) { pinUndefinedValues(patch, value); })) {
            return "its result depends on an undefined value";
        }
    }
    for (const bool toLast : {false, true}) {
        if (matters([&](Patch& patch, Job&) { pinIndices(patch, toLast); })) {
            return "its result depends on an access out of range";
        }
    }
    if (changesByItself) {
        return "its result changes from run to run";
    }
    if (other && roundingExplains(runner, plan, original, outcome, *other)) {
        return "wherever the two differ, its result depends on how the driver rounds";
    }
    return std::nullopt;
}

} // namespace phiscope::gpu
