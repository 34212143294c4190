#include "app/cli/batch.h"
#include "app/cli/gpu_options.h"
#include "app/worker_link/worker_gpu.h"
#include "core/gpu/reflect/reflect.h"
#include "core/gpu/verdict/builds.h"
#include "core/gpu/verdict/verify.h"

#include "core/passes/passes.h"
#include <fmt/format.h>

namespace phiscope::cli {
namespace {

using Result = gpu::Verdict::Result;

/// Translates again with history, which only a difference makes worth its cost.
std::string blamePhase(const gpu::Runner& runner, const Translation& translation, const Settings& settings,
                       const gpu::Shader& original, const gpu::Inputs& inputs) {
    std::vector<std::string> passes;
    for (const trace::Phase& phase : translation.history.phases) {
        if (std::ranges::count(passes::passTable(), phase.name, &passes::Pass::name) > 0) {
            passes.push_back(phase.name);
        }
    }
    const Translation traced =
        translate(translation.spirv, {.passes = passes, .entryPoint = settings.entryPoint, .keepHistory = true});
    const gpu::Plan plan = gpu::makePlan(original, inputs);
    const trace::Phase* phase = gpu::firstDifferingPhase(
        runner, plan, runner(gpu::jobFor(plan, original)), traced.history,
        [&](const trace::Phase& at) { return gpu::buildFrom(traced.irAt(at.last), original.choice()).shader; });
    return phase != nullptr ? "; first after " + phase->name : "";
}

gpu::Verdict verifyEntry(const gpu::Runner& runner, const Translation& translation, const Settings& settings,
                         const gpu::EntryChoice& entry) {
    std::optional<gpu::Shader> original;
    try {
        original.emplace(translation.spirv->words(), entry);
    } catch (const gpu::CannotRun& reason) {
        return {.reason = reason.what()};
    }
    try {
        gpu::Verdict verdict = gpu::verify(runner, *original, gpu::buildFrom(translation.ir, entry).shader);
        if (verdict.result == Result::Differs) {
            verdict.reason += blamePhase(runner, translation, settings, *original, verdict.inputs);
        }
        return verdict;
    } catch (const gpu::CannotRun& reason) {
        return {.result = Result::Differs, .reason = fmt::format("only the translation fails: {}", reason.what())};
    }
}

/// The verdict on a whole file leads its line, and with several entry points each one's follows.
std::string summarize(std::span<const gpu::EntryChoice> entries, std::span<const gpu::Verdict> verdicts) {
    if (verdicts.size() == 1) {
        return gpu::describe(verdicts.front());
    }
    const auto count = [&](Result result) { return std::ranges::count(verdicts, result, &gpu::Verdict::result); };
    const bool trivial = std::ranges::all_of(verdicts, &gpu::Verdict::trivial);
    std::string text = count(Result::Differs) > 0 ? "differs"
                       : count(Result::Same) == 0 ? "not run"
                       : trivial                  ? "same (trivial)"
                                                  : "same";
    for (std::size_t at = 0; at < entries.size(); ++at) {
        text += fmt::format(" | {} {}: {}", gpu::stageName(entries[at].stage.value()), entries[at].name,
                            gpu::describe(verdicts[at]));
    }
    return text;
}

class VerifyCommand : public Command {
public:
    std::vector<Option> options() override {
        std::vector<Option> options = batch_.options();
        options.push_back(deviceOption(device_));
        options.push_back({"--time-limit", "SECONDS", "For each run (default: 20)", &seconds_});
        return options;
    }

    Status run(const Settings& settings) override {
        return batch_.run([&](const std::string& path) { return verifyFile(path, settings); });
    }

private:
    [[nodiscard]] FileReport verifyFile(const std::string& path, const Settings& settings) const {
        const Input input = readInput(path, settings);
        if (input.failed() || !input.translation) {
            return {path + ": not run: the input has errors\n", input.messages(), Status::BadInput};
        }
        std::vector<gpu::EntryChoice> entries;
        try {
            entries = gpu::previewableEntries(*input.file.module, settings.entryPoint);
        } catch (const gpu::CannotRun& reason) {
            return {fmt::format("{}: not run: {}\n", path, reason.what()), input.messages()};
        }
        // Each thread keeps its worker, and so its device, from file to file.
        thread_local worker::Process process;
        worker::Gpu driver(process, std::chrono::seconds(seconds_));
        const gpu::Runner runner = driver.runner(device_);
        std::vector<gpu::Verdict> verdicts;
        for (const gpu::EntryChoice& entry : entries) {
            verdicts.push_back(verifyEntry(runner, *input.translation, settings, entry));
        }
        const bool differs = std::ranges::count(verdicts, Result::Differs, &gpu::Verdict::result) > 0;
        return {fmt::format("{}: {}\n", path, summarize(entries, verdicts)), input.messages(),
                differs ? Status::BadInput : Status::Done};
    }

    Batch batch_;
    std::string device_;
    std::uint32_t seconds_ = worker::Gpu::defaultLimit.count();
};

} // namespace

std::unique_ptr<Command> verifyCommand() {
    return std::make_unique<VerifyCommand>();
}

} // namespace phiscope::cli
