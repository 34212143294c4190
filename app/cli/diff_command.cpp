#include "app/cli/gpu_options.h"
#include "app/cli/output.h"
#include "app/worker_link/worker_gpu.h"
#include "core/compare/comparison.h"
#include "core/gpu/reflect/reflect.h"
#include "core/gpu/verdict/builds.h"
#include "core/gpu/verdict/verify.h"

#include <fmt/format.h>

#include <future>

namespace phiscope::cli {
namespace {

bool isTranslated(const Input& input) {
    return input.translation && gpu::isWhole(*input.translation);
}

class DiffCommand : public Command {
public:
    std::vector<Option> options() override {
        return {{"A", "", "A SPIR-V binary, SPIR-V assembly or shader source", &paths_[0], true},
                {"B", "", "Another, to compare it with", &paths_[1], true},
                {"--full", "", "Print every line, not only those near a difference", &full_},
                {"--no-run", "", "Do not run the two on a Vulkan device when they differ", &skipsDevice_},
                deviceOption(device_)};
    }

    [[nodiscard]] std::string defaultPasses() const override { return "all"; }

    Status run(const Settings& settings) override {
        if (paths_[0] == "-" && paths_[1] == "-") {
            throw UsageError("only one of the two can be standard input");
        }
        auto reading = std::async(std::launch::async, [&] { return readInput(paths_[1], settings); });
        const Input first = readInput(paths_[0], settings);
        const Input second = reading.get();
        printMessages(first.messages() + second.messages());
        if (!isTranslated(first) || !isTranslated(second)) {
            return Status::BadInput;
        }
        const compare::Comparison comparison(first.translation->ir, second.translation->ir);
        std::string text = comparison.verdict() + '\n';
        if (!comparison.isSame() && !skipsDevice_) {
            text += deviceVerdicts(*first.translation, *second.translation, settings);
        }
        if (!comparison.isSame() || full_) {
            text += fmt::format("--- {}\n+++ {}\n{}", paths_[0], paths_[1], compare::toText(comparison, full_));
        }
        writeOutput("-", text);
        return comparison.isSame() && !first.failed() && !second.failed() ? Status::Done : Status::BadInput;
    }

private:
    /// A line for each entry point of the first.
    [[nodiscard]] std::string deviceVerdicts(const Translation& first, const Translation& second,
                                             const Settings& settings) const {
        std::vector<gpu::EntryChoice> entries;
        try {
            entries = gpu::previewableEntries(*first.spirv, settings.entryPoint);
        } catch (const gpu::CannotRun& reason) {
            return fmt::format("on the device: not run: {}\n", reason.what());
        }
        worker::Process process;
        worker::Gpu driver(process);
        std::string text;
        for (const gpu::EntryChoice& entry : entries) {
            gpu::Verdict verdict;
            try {
                verdict = gpu::verifyPair(driver.runner(device_), gpu::originalOrEmitted(first, entry),
                                          gpu::originalOrEmitted(second, gpu::counterpartOf(entry, *second.spirv)));
            } catch (const gpu::CannotRun& reason) {
                verdict.reason = reason.what();
            }
            const std::string which = fmt::format(", {} {}", gpu::stageName(entry.stage.value()), entry.name);
            text += fmt::format("on the device{}: {}\n", entries.size() > 1 ? which : "", gpu::describe(verdict));
        }
        return text;
    }

    std::array<std::string, 2> paths_;
    bool full_ = false;
    bool skipsDevice_ = false;
    std::string device_;
};

} // namespace

std::unique_ptr<Command> diffCommand() {
    return std::make_unique<DiffCommand>();
}

} // namespace phiscope::cli
