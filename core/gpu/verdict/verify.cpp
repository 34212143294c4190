#include "core/gpu/verdict/verify.h"

#include "core/gpu/patch/undefined.h"
#include "core/gpu/reflect/usage.h"
#include "core/gpu/verdict/coverage.h"
#include "core/gpu/verdict/results.h"
#include "core/spirv/program_kind.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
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
constexpr std::uint32_t precisionTrials = 12;
// Trials move each number at random, and real rounding errors can line up.
constexpr double precisionMargin = 2;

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

/// How the second shader is related to the first.
enum class Kinship : std::uint8_t { Translation, Stranger };

class Verifier {
public:
    Verifier(const Runner& runner, const Shader& original, const Shader& translated, Kinship kinship)
        : runner_(runner), original_(original), translated_(translated), strangers_(kinship == Kinship::Stranger),
          planned_(strangers_ ? original.alsoFeeding(translated) : original), coverage_(original) {}

    Verdict run(const Inputs& given) {
        verdict_.isOfPair = strangers_;
        for (const Variation& variation : variationsFor(original_, strangers_ ? translated_ : original_)) {
            // A stranger may have branches that the first lacks.
            if (!strangers_ && variation.seed >= plainSets && verdict_.sets >= plainSets && coverage_.isComplete()) {
                break;
            }
            verdict_.trials.push_back({variation, Verdict::Result::NotRun});
            try {
                if (!tryInputs(inputSet(given, variation))) {
                    return verdict_;
                }
            } catch (const RunFault& fault) {
                setAside(fmt::format("the {} fails: {}", strangers_ ? "first" : "original", fault.what()));
                // Only a shader has no budget of trips, and so takes long to hang.
                const bool isShader = spirv::programKindOf(original_.module()) == spirv::ProgramKind::Shader;
                if ((fault.hung() && isShader) || (verdict_.sets == 0 && verdict_.setsAside >= plainSets)) {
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
            verdict_.trials.back().result = Verdict::Result::Same;
            verdict_.trivial = verdict_.trivial && isFlat(plan, expected);
        } else if (const auto excuse = findExcuse(runner_, plan, original_, expected, other)) {
            setAside(*excuse);
        } else {
            verdict_.result = Verdict::Result::Differs;
            verdict_.reason = fmt::format("{}, with set {} of inputs", *difference, verdict_.trials.size());
            verdict_.trials.back().result = Verdict::Result::Differs;
            verdict_.inputs = inputs;
        }
        return verdict_.result != Verdict::Result::Differs;
    }

    std::optional<std::string> differenceFrom(const Plan& plan, const Outcome& expected,
                                              std::optional<Outcome>& other) {
        try {
            other = runner_(jobFor(plan, translated_));
            const std::vector<Difference> differences = compare(plan, expected, *other);
            if (differences.empty()) {
                return std::nullopt;
            }
            if (relaxedPrecisionExplains(runner_, plan, original_, expected, *other)) {
                verdict_.neededRelaxedPrecision = true;
                return std::nullopt;
            }
            return describe(plan, differences.front());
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

Verdict verifyAs(Kinship kinship, const Runner& runner, const Shader& first, const Shader& second,
                 const Inputs& given) {
    try {
        return Verifier(runner, first, second, kinship).run(given);
    } catch (const CannotRun& reason) {
        return {.reason = reason.what()};
    }
}

} // namespace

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

Inputs inputSet(Inputs given, const Variation& variation) {
    if (!given.sizeIsChosen) {
        given.size = pictureSize;
        given.sizeIsChosen = true;
    }
    if (variation.seed != 0) {
        // Workgroups run in any order, so all sets but the first keep to one.
        given.oneWorkgroup = true;
        given.variation = variation;
    }
    return given;
}

Verdict verify(const Runner& runner, const Shader& original, const Shader& translated, const Inputs& given) {
    return verifyAs(Kinship::Translation, runner, original, translated, given);
}

Verdict verifyPair(const Runner& runner, const Shader& first, const Shader& second, const Inputs& given) {
    return verifyAs(Kinship::Stranger, runner, first, second, given);
}

std::string describe(const Verdict& verdict) {
    if (verdict.result != Verdict::Result::Same) {
        return (verdict.result == Verdict::Result::Differs ? "differs: " : "not run: ") + verdict.reason;
    }
    std::string evidence = fmt::format("{} {} of inputs, {} of {} blocks reached", verdict.sets,
                                       verdict.sets == 1 ? "set" : "sets", verdict.blocksReached, verdict.blocks);
    if (verdict.neededRelaxedPrecision) {
        evidence += ", within RelaxedPrecision";
    }
    if (verdict.setsAside > 0) {
        evidence += fmt::format("; {} more not run: {}", verdict.setsAside, verdict.reason);
    }
    if (!verdict.trivial) {
        return "same, " + evidence;
    }
    return verdict.isOfPair ? "inconclusive: both outputs are flat, " + evidence
                            : fmt::format("same (trivial), {}; inconclusive, as the output is flat", evidence);
}

bool relaxedPrecisionExplains(const Runner& runner, const Plan& plan, const Shader& original, const Outcome& outcome,
                              const Outcome& other) {
    std::map<std::pair<std::size_t, std::size_t>, double> unexplained;
    try {
        for (std::uint32_t trial = 0; trial < precisionTrials; ++trial) {
            bool isRelaxed = false;
            const Job job =
                jobFor(plan, original, [&](Patch& patch, Job&) { isRelaxed = nudgeRelaxedPrecision(patch, trial); });
            if (!isRelaxed) {
                return false;
            }
            if (trial == 0) {
                const auto places = placesThatDiffer(plan, outcome, other);
                forEachDistance(plan, outcome, other, [&](std::size_t output, std::size_t place, double distance) {
                    if (std::ranges::binary_search(places, std::pair(output, place))) {
                        unexplained[{output, place}] = distance;
                    }
                });
            }
            forEachDistance(plan, outcome, runner(job), [&](std::size_t output, std::size_t place, double moved) {
                const auto gap = unexplained.find({output, place});
                if (gap != unexplained.end() && gap->second <= precisionMargin * moved) {
                    unexplained.erase(gap);
                }
            });
            if (unexplained.empty()) {
                return true;
            }
        }
    } catch (const CannotRun&) {
        return false;
    }
    return false;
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
