#include "app/cli/batch.h"
#include "app/cli/gpu_options.h"
#include "app/cli/input_options.h"
#include "app/cli/input_sets.h"
#include "app/cli/output.h"
#include "app/worker_link/worker_gpu.h"
#include "core/gpu/reflect/reflect.h"
#include "core/workbench/verification.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <atomic>

namespace phiscope::cli {
namespace {

using workbench::EntryVerdict;

/// What became of an entry point or a file.
enum class Standing : std::uint8_t { Differs, NotRun, Inconclusive, Same };

struct StandingRow {
    const char* name;
    double rank;
    Status strictStatus;
};

constexpr std::array<StandingRow, 4> standingRows{{{"differs", 6, Status::Found},
                                                   {"not run", 4, Status::CouldNotTell},
                                                   {"inconclusive", 2, Status::CouldNotTell},
                                                   {"same", 0, Status::Done}}};

const StandingRow& rowOf(Standing standing) {
    return standingRows.at(static_cast<std::size_t>(standing));
}

Standing standingOf(const EntryVerdict& entry) {
    switch (entry.verdict.result) {
    case gpu::Verdict::Result::Differs: return Standing::Differs;
    case gpu::Verdict::Result::NotRun: return Standing::NotRun;
    case gpu::Verdict::Result::Same: break;
    }
    return entry.verdict.isInconclusive() ? Standing::Inconclusive : Standing::Same;
}

struct FileVerdict {
    std::vector<EntryVerdict> entries;
    /// Why there are none.
    std::string reason;
    bool isBadInput = false;

    /// One entry point that proves something speaks for the file, unless another differs.
    [[nodiscard]] Standing standing() const {
        for (const Standing standing : {Standing::Differs, Standing::Same, Standing::Inconclusive}) {
            if (std::ranges::count(entries, standing, standingOf) > 0) {
                return standing;
            }
        }
        return Standing::NotRun;
    }

    /// Every entry point must be shown to be the same.
    [[nodiscard]] Status strictStatus() const {
        Status status = entries.empty() ? Status::CouldNotTell : Status::Done;
        for (const EntryVerdict& entry : entries) {
            status = worseOf(status, rowOf(standingOf(entry)).strictStatus);
        }
        return status;
    }

    /// Among those that differ, the sooner it showed the higher; among the others, the less was reached.
    [[nodiscard]] double rank() const {
        double highest = entries.empty() ? rowOf(Standing::NotRun).rank + (isBadInput ? 1 : 0) : 0;
        for (const EntryVerdict& entry : entries) {
            const gpu::Verdict& verdict = entry.verdict;
            const double unreached = static_cast<double>(verdict.blocks - verdict.blocksReached) /
                                     static_cast<double>(std::max<std::size_t>(verdict.blocks, 1));
            const double within =
                standingOf(entry) == Standing::Differs ? 1 / static_cast<double>(verdict.trials.size() + 1) : unreached;
            highest = std::max(highest, rowOf(standingOf(entry)).rank + within);
        }
        return highest;
    }
};

/// The verdict on a whole file leads its line, and with several entry points each one's follows.
std::string verdictLine(const std::string& path, const FileVerdict& file) {
    if (file.entries.size() <= 1) {
        return fmt::format("{}: {}\n", path,
                           file.entries.empty() ? "not run: " + file.reason
                                                : gpu::describe(file.entries.front().verdict));
    }
    const Standing standing = file.standing();
    std::string line =
        fmt::format("{}: {}", path, standing == Standing::Inconclusive ? "same (trivial)" : rowOf(standing).name);
    for (const EntryVerdict& entry : file.entries) {
        line += fmt::format(" | {} {}: {}", gpu::stageName(entry.entry.stage.value()), entry.entry.name,
                            gpu::describe(entry.verdict));
    }
    return line + '\n';
}

std::string verdictJson(const std::string& path, const FileVerdict& file) {
    using Json = nlohmann::ordered_json;
    Json entries = Json::array();
    for (const EntryVerdict& entry : file.entries) {
        const gpu::Verdict& verdict = entry.verdict;
        const bool hasFailingSet = standingOf(entry) == Standing::Differs && !verdict.trials.empty();
        entries.push_back({{"name", entry.entry.name},
                           {"stage", gpu::stageName(entry.entry.stage.value())},
                           {"verdict", rowOf(standingOf(entry)).name},
                           {"reason", verdict.reason},
                           {"sets", verdict.sets},
                           {"setsAside", verdict.setsAside},
                           {"failingSet", hasFailingSet ? Json(verdict.trials.size()) : Json()},
                           {"blocks", verdict.blocks},
                           {"blocksReached", verdict.blocksReached}});
    }
    const Json line{
        {"file", path}, {"verdict", rowOf(file.standing()).name}, {"reason", file.reason}, {"entryPoints", entries}};
    return line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

class VerifyCommand : public Command {
public:
    std::vector<Option> options() override {
        return joined(
            {batch_.options(),
             {deviceOption(device_),
              {"--time-limit", "SECONDS", "For each run (default: 20)", &seconds_},
              {"--json", "", "Print each line as a JSON object", &json_},
              {"--strict", "", "Exit with 3 unless every entry point differs or is shown to be the same", &isStrict_}},
             inputs_.options(),
             sets_.options()});
    }

    Status run(const Settings& settings) override {
        const Status unreadable = isStrict_ ? Status::CouldNotTell : Status::BadInput;
        try {
            inputs_.refuseOverwriting(sets_.target());
        } catch (const Error& error) {
            printMessages(fmt::format("phiscope-cli: error: {}\n", error.what()));
            return unreadable;
        }
        if (batch_.isMany()) {
            sets_.requireFolder();
        }
        const Status status = batch_.run([&](const std::string& path) { return reportOn(path, settings); },
                                         batch_.hasFolder() ? Jobs::Order::Ranked : Jobs::Order::AsGiven, unreadable);
        if (batch_.hasFolder()) {
            printMessages(fmt::format("{} differ, {} not run, {} inconclusive, {} same\n",
                                      count(Standing::Differs).load(), count(Standing::NotRun).load(),
                                      count(Standing::Inconclusive).load(), count(Standing::Same).load()));
        }
        if (status == Status::Done && count(Standing::Same) + count(Standing::Inconclusive) == 0) {
            printMessages("phiscope-cli: warning: nothing was run, so nothing is verified; --strict makes that fail\n");
        }
        return status;
    }

private:
    FileReport reportOn(const std::string& path, const Settings& settings) {
        Input input = readInput(path, settings);
        FileVerdict file;
        std::string sets;
        if (!input.failed()) {
            input.attempt([&](const Translation&) {
                file = verifyInput(input, settings);
                sets = reportSets(path, file);
            });
        }
        if (input.failed() || !input.translation) {
            file.isBadInput = true;
            file.reason = "the input has errors";
        }
        ++count(file.standing());
        FileReport report{json_ ? verdictJson(path, file) : verdictLine(path, file) + sets,
                          input.messages() + (json_ ? sets : ""), Status::Done, file.rank()};
        if (isStrict_) {
            report.status = worseOf(file.strictStatus(), file.isBadInput ? Status::CouldNotTell : Status::Done);
        } else if (file.isBadInput || file.standing() == Standing::Differs) {
            report.status = Status::BadInput;
        }
        return report;
    }

    [[nodiscard]] FileVerdict verifyInput(Input& input, const Settings& settings) const {
        // Each thread keeps its worker, and so its device, from file to file.
        thread_local worker::Process process;
        worker::Gpu driver(process, std::chrono::seconds(seconds_));
        const Translation& translation = input.translation.value();
        // One list of inputs may serve shaders that each have only some of them.
        const bool isLenient =
            batch_.isMany() || (settings.entryPoint.empty() && translation.spirv->entryPoints().size() > 1);
        std::vector<std::string> unknown;
        std::size_t bound = 0;
        const auto bind = [&](const workbench::ShaderMaker& makeShader) {
            gpu::Inputs inputs = inputs_.bind(input.file.project.get(), makeShader, isLenient ? &unknown : nullptr);
            ++bound;
            return inputs;
        };
        FileVerdict file;
        try {
            file.entries = workbench::verifyTranslation(driver.runner(device_), translation, translation.options, bind);
        } catch (const gpu::CannotRun& reason) {
            file.reason = reason.what();
        }
        std::map<std::string, std::size_t> misses;
        for (const std::string& name : unknown) {
            if (++misses[name] == bound) {
                input.file.diagnostics.push_back({Severity::Warning, 0, "it has no input " + name});
            }
        }
        return file;
    }

    [[nodiscard]] std::string reportSets(const std::string& path, const FileVerdict& file) const {
        const bool hasSeveral = file.entries.size() > 1;
        if (hasSeveral) {
            sets_.requireFolder();
        }
        std::string text;
        for (const EntryVerdict& entry : file.entries) {
            if (entry.original) {
                const std::string which =
                    fmt::format("{}.{}", gpu::stageName(entry.entry.stage.value()), entry.entry.name);
                const std::string sets = sets_.report(hasSeveral ? fmt::format("{}.{}", path, which) : path,
                                                      entry.verdict, *entry.original, entry.given);
                text += hasSeveral && !sets.empty() ? fmt::format("{}, {}", which, sets) : sets;
            }
        }
        return text;
    }

    std::atomic<std::size_t>& count(Standing standing) { return counts_.at(static_cast<std::size_t>(standing)); }

    Batch batch_;
    InputOptions inputs_;
    InputSetOptions sets_;
    std::string device_;
    std::uint32_t seconds_ = worker::Gpu::defaultLimit.count();
    bool json_ = false;
    bool isStrict_ = false;
    std::array<std::atomic<std::size_t>, standingRows.size()> counts_{};
};

} // namespace

std::unique_ptr<Command> verifyCommand() {
    return std::make_unique<VerifyCommand>();
}

} // namespace phiscope::cli
