#include "app/cli/batch.h"
#include "app/cli/gpu_options.h"
#include "app/cli/input_options.h"
#include "app/cli/input_sets.h"
#include "app/cli/output.h"
#include "app/cli/tree_pairs.h"
#include "app/worker_link/worker_gpu.h"
#include "core/compare/comparison.h"
#include "core/gpu/reflect/reflect.h"
#include "core/gpu/verdict/builds.h"
#include "core/gpu/verdict/verify.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <future>

namespace phiscope::cli {
namespace {

using compare::Weight;

/// What became of two files.
enum class Likeness : std::uint8_t { Differs, NotCompared, Rounding, Same };

struct LikenessRow {
    const char* name;
    double rank;
    Status status;
    Status strictStatus;
};

constexpr std::array<LikenessRow, 4> likenessRows{{{"differs", 3, Status::Found, Status::Found},
                                                   {"not compared", 2, Status::BadInput, Status::CouldNotTell},
                                                   {"same but for rounding", 1, Status::Done, Status::Done},
                                                   {"same", 0, Status::Done, Status::Done}}};

const LikenessRow& rowOf(Likeness likeness) {
    return likenessRows.at(static_cast<std::size_t>(likeness));
}

/// An entry point of the first file on the device, beside its counterpart.
struct DeviceTrial {
    gpu::EntryChoice entry;
    gpu::Verdict verdict;
    /// The sets of inputs, if they were asked for.
    std::string sets;
};

struct PairOutcome {
    /// Null if the two could not be compared.
    std::unique_ptr<const compare::Comparison> comparison;
    /// Why not.
    std::string reason;
    std::vector<DeviceTrial> trials;
    std::string messages;
    bool hasBadInput = false;

    [[nodiscard]] bool differsOnDevice() const {
        return std::ranges::any_of(
            trials, [](const DeviceTrial& trial) { return trial.verdict.result == gpu::Verdict::Result::Differs; });
    }

    [[nodiscard]] Likeness likeness() const {
        if (!comparison) {
            return Likeness::NotCompared;
        }
        if (!comparison->isSame()) {
            return Likeness::Differs;
        }
        return comparison->count(Weight::Rounding) > 0 ? Likeness::Rounding : Likeness::Same;
    }

    /// Other results come first, and then the fewer lines differ the sooner they are understood.
    [[nodiscard]] double rank() const {
        const double brevity = comparison ? 1 / (2.0 + static_cast<double>(comparison->count(Weight::Matters))) : 0;
        return rowOf(likeness()).rank + brevity + (differsOnDevice() ? 1 : 0);
    }

    [[nodiscard]] std::string verdict() const { return comparison ? comparison->verdict() : "not compared: " + reason; }
};

bool isTranslated(const Input& input) {
    return input.translation && gpu::isWhole(*input.translation);
}

const char* nameOfTrial(const gpu::Verdict& verdict) {
    switch (verdict.result) {
    case gpu::Verdict::Result::Differs: return "differs";
    case gpu::Verdict::Result::NotRun: return "not run";
    case gpu::Verdict::Result::Same: break;
    }
    return verdict.isInconclusive() ? "inconclusive" : "same";
}

std::string trialsText(std::span<const DeviceTrial> trials, std::string_view indent) {
    std::string text;
    for (const DeviceTrial& trial : trials) {
        const std::string which =
            trials.size() > 1 ? fmt::format(", {} {}", gpu::stageName(trial.entry.stage.value()), trial.entry.name)
                              : "";
        text += fmt::format("{}on the device{}: {}\n{}", indent, which, gpu::describe(trial.verdict), trial.sets);
    }
    return text;
}

nlohmann::ordered_json linesJson(const compare::Comparison& comparison, Weight weight) {
    using Json = nlohmann::ordered_json;
    Json lines = Json::array();
    for (const compare::Line& line : comparison.lines()) {
        const auto sideJson = [&](compare::Side side) {
            return line.has(side) ? Json{{"line", comparison.lineNumberOf(line, side)},
                                         {"text", comparison.print(line, side).text()}}
                                  : Json();
        };
        if (line.weight == weight) {
            lines.push_back({{"interface", line.isInterface},
                             {"first", sideJson(compare::First)},
                             {"second", sideJson(compare::Second)}});
        }
    }
    return lines;
}

std::string pairJson(const FilePair& pair, const PairOutcome& outcome) {
    using Json = nlohmann::ordered_json;
    Json entries = Json::array();
    for (const DeviceTrial& trial : outcome.trials) {
        entries.push_back({{"name", trial.entry.name},
                           {"stage", trial.entry.stage ? Json(gpu::stageName(*trial.entry.stage)) : Json()},
                           {"verdict", nameOfTrial(trial.verdict)},
                           {"reason", gpu::describe(trial.verdict)}});
    }
    const auto linesOf = [&](Weight weight) {
        return outcome.comparison ? linesJson(*outcome.comparison, weight) : Json::array();
    };
    const Json line{{"first", pair.first},
                    {"second", pair.second},
                    {"verdict", rowOf(outcome.likeness()).name},
                    {"reason", outcome.verdict()},
                    {"differences", linesOf(Weight::Matters)},
                    {"rounding", linesOf(Weight::Rounding)},
                    {"entryPoints", entries}};
    return line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

class DiffCommand : public Command {
public:
    std::vector<Option> options() override {
        return joined(
            {{{"A", "", "A SPIR-V binary, SPIR-V assembly or shader source, or a tree of them", &paths_[0], true},
              {"B", "", "Another, to compare it with", &paths_[1], true},
              {"--full", "", "Print every line, not only those near a difference", &full_},
              {"--no-run", "", "Do not run the two on a Vulkan device when they differ", &skipsDevice_},
              {"--json", "", "Print a JSON object for each pair", &json_},
              {"--strict", "", "Exit with 3, and not 1, for what could not be read or has no counterpart", &isStrict_},
              jobs_.option(),
              deviceOption(device_),
              {"--time-limit", "SECONDS", "For each run (default: 20)", &seconds_}},
             inputs_.options(),
             sets_.options()});
    }

    [[nodiscard]] std::string defaultPasses() const override { return "all"; }

    Status run(const Settings& settings) override {
        if (paths_[0] == "-" && paths_[1] == "-") {
            throw UsageError("only one of the two can be standard input");
        }
        if (isFolder(paths_[0]) != isFolder(paths_[1])) {
            throw UsageError("give two files or two folders");
        }
        try {
            inputs_.refuseOverwriting(sets_.target());
            const std::vector<FilePair> pairs = findPairs();
            const Status status = jobs_.run(
                pairs.size(), [&](std::size_t at) { return reportOn(pairs[at], settings); }, Jobs::Order::Ranked);
            if (isOfTrees_) {
                printMessages(fmt::format("{} differ, {} not compared, {} same but for rounding, {} same\n",
                                          count(Likeness::Differs).load(), count(Likeness::NotCompared).load(),
                                          count(Likeness::Rounding).load(), count(Likeness::Same).load()));
            }
            return status;
        } catch (const Error& error) {
            printMessages(fmt::format("phiscope-cli: error: {}\n", error.what()));
            return statusOf(Likeness::NotCompared);
        }
    }

private:
    std::vector<FilePair> findPairs() {
        isOfTrees_ = isFolder(paths_[0]);
        if (!isOfTrees_) {
            return {{paths_[0], paths_[0], paths_[1]}};
        }
        sets_.requireFolder();
        std::vector<FilePair> pairs = pairTrees(paths_[0], paths_[1]);
        if (pairs.empty()) {
            throw Error(fmt::format("there is no shader under {} or {}", paths_[0], paths_[1]));
        }
        return pairs;
    }

    [[nodiscard]] Status statusOf(Likeness likeness) const {
        return isStrict_ ? rowOf(likeness).strictStatus : rowOf(likeness).status;
    }

    FileReport reportOn(const FilePair& pair, const Settings& settings) {
        const PairOutcome outcome = comparePair(pair, settings);
        ++count(outcome.likeness());
        FileReport report{
            json_ ? pairJson(pair, outcome) : pairText(pair, outcome), outcome.messages,
            worseOf(statusOf(outcome.likeness()), outcome.hasBadInput ? statusOf(Likeness::NotCompared) : Status::Done),
            outcome.rank()};
        for (const DeviceTrial& trial : outcome.trials) {
            report.messages += json_ ? trial.sets : "";
        }
        return report;
    }

    /// Of two trees, the lines are only listed on request.
    [[nodiscard]] std::string pairText(const FilePair& pair, const PairOutcome& outcome) const {
        if (!isOfTrees_ && !outcome.comparison) {
            return {};
        }
        std::string text = fmt::format("{}{}\n{}", isOfTrees_ ? pair.name + ": " : "", outcome.verdict(),
                                       trialsText(outcome.trials, isOfTrees_ ? "  " : ""));
        const bool isSame = outcome.likeness() == Likeness::Same;
        const bool listsLines = isOfTrees_ ? full_ && !isSame : full_ || !isSame;
        if (outcome.comparison && listsLines) {
            text += fmt::format("--- {}\n+++ {}\n{}", pair.first, pair.second, toText(*outcome.comparison, full_));
        }
        return text;
    }

    [[nodiscard]] PairOutcome comparePair(const FilePair& pair, const Settings& settings) const {
        if (isOfTrees_ && (pair.first.empty() || pair.second.empty())) {
            return {.reason = "it is only in " + paths_[pair.first.empty() ? 1 : 0]};
        }
        auto reading = std::async(isOfTrees_ ? std::launch::deferred : std::launch::async,
                                  [&] { return readInput(pair.second, settings); });
        Input first = readInput(pair.first, settings);
        const Input second = reading.get();
        PairOutcome outcome;
        if (isTranslated(first) && isTranslated(second)) {
            try {
                outcome.comparison =
                    std::make_unique<compare::Comparison>(first.translation->ir, second.translation->ir);
            } catch (const Error& error) {
                // One pair must not end the work on two trees.
                if (!isOfTrees_) {
                    throw;
                }
                outcome.reason = error.what();
            }
        } else {
            outcome.reason = (isTranslated(first) ? pair.second : pair.first) + " has errors";
        }
        const Likeness likeness = outcome.likeness();
        if ((likeness == Likeness::Differs || likeness == Likeness::Rounding) && !skipsDevice_) {
            first.attempt([&](const Translation&) { outcome.trials = runBoth(pair, first, second, settings); });
        }
        outcome.messages = first.messages() + second.messages();
        outcome.hasBadInput = first.failed() || second.failed();
        return outcome;
    }

    /// Each entry point of the first. Throws Error for inputs that do not fit it.
    [[nodiscard]] std::vector<DeviceTrial> runBoth(const FilePair& pair, const Input& first, const Input& second,
                                                   const Settings& settings) const {
        std::vector<DeviceTrial> trials;
        try {
            for (const gpu::EntryChoice& entry :
                 gpu::previewableEntries(*first.translation->spirv, settings.entryPoint)) {
                trials.push_back({entry});
            }
        } catch (const gpu::CannotRun& reason) {
            return {{.verdict = {.reason = reason.what()}}};
        }
        if (trials.size() > 1) {
            sets_.requireFolder();
        }
        // Each thread keeps its worker, and so its device, from pair to pair.
        thread_local worker::Process process;
        worker::Gpu driver(process, std::chrono::seconds(seconds_));
        for (DeviceTrial& trial : trials) {
            try {
                const auto makeFirst = [&](const gpu::SpecValues& values) {
                    return gpu::originalOrEmitted(*first.translation, trial.entry, values);
                };
                // One list of inputs may serve shaders that each have only some of them.
                std::vector<std::string> unknown;
                const gpu::Inputs given = inputs_.bind(first.file.project.get(), makeFirst,
                                                       isOfTrees_ || trials.size() > 1 ? &unknown : nullptr);
                const gpu::Shader ours = makeFirst(gpu::specValuesOf(given));
                const gpu::Shader theirs = gpu::originalOrEmitted(
                    *second.translation, gpu::counterpartOf(trial.entry, *second.translation->spirv),
                    gpu::specValuesOf(given));
                trial.verdict = gpu::verifyPair(driver.runner(device_), ours, theirs, given);
                const std::string which =
                    fmt::format(".{}.{}", gpu::stageName(trial.entry.stage.value()), trial.entry.name);
                trial.sets = sets_.report(pair.name + (trials.size() > 1 ? which : ""), trial.verdict,
                                          ours.alsoFeeding(theirs), given);
            } catch (const gpu::CannotRun& reason) {
                trial.verdict = {.reason = reason.what()};
            }
        }
        return trials;
    }

    std::atomic<std::size_t>& count(Likeness likeness) { return counts_.at(static_cast<std::size_t>(likeness)); }

    std::array<std::string, 2> paths_;
    InputOptions inputs_;
    InputSetOptions sets_;
    Jobs jobs_;
    std::string device_;
    std::uint32_t seconds_ = worker::Gpu::defaultLimit.count();
    bool full_ = false;
    bool skipsDevice_ = false;
    bool json_ = false;
    bool isStrict_ = false;
    bool isOfTrees_ = false;
    std::array<std::atomic<std::size_t>, likenessRows.size()> counts_{};
};

} // namespace

std::unique_ptr<Command> diffCommand() {
    return std::make_unique<DiffCommand>();
}

} // namespace phiscope::cli
