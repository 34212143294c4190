#include "app/cli/gpu_options.h"
#include "app/cli/output.h"
#include "app/worker_link/worker_gpu.h"
#include "core/gpu/isa/machine_code.h"
#include "core/gpu/verdict/builds.h"

#include <fmt/format.h>

namespace phiscope::cli {
namespace {

gpu::CompileTarget chooseTarget(const std::vector<gpu::CompileTarget>& targets, const std::string& name) {
    std::string known;
    for (const gpu::CompileTarget& target : targets) {
        if (target.name.find(name) != std::string::npos) {
            return target;
        }
        known += fmt::format("{}{}", known.empty() ? "" : ", ", target.name);
    }
    throw gpu::CannotRun(fmt::format("no target here answers to {}; these do: {}", name, known));
}

std::string statisticsTable(const gpu::Executable* original, const gpu::Executable& translated) {
    std::string table = fmt::format("{:<28}{:>12}{:>12}\n", "", "original", "translated");
    for (const gpu::StatisticRow& row : gpu::pairStatistics(original != nullptr ? *original : translated, translated)) {
        table += fmt::format("{:<28}{:>12}{:>12}\n", row.name, original != nullptr ? row.original : "not valid",
                             row.translated);
    }
    return table;
}

class IsaCommand : public Command {
public:
    std::vector<Option> options() override {
        return {
            fileArgument(path_),
            {"--target", "NAME", "A device, or an AMD chip such as navi21 (default: the first that answers)", &target_},
            {"--original", "", "Print the input's code instead of its translation's", &original_},
            {"--all-forms", "", "Print the driver's intermediate forms too", &allForms_}};
    }

    Status run(const Settings& settings) override {
        Input input = readInput(path_, settings);
        std::string text;
        attemptOnDevice(input, [&](const Translation& translation) { text = report(translation, settings); });
        printMessages(input.messages());
        writeOutput("-", text);
        return input.status();
    }

private:
    [[nodiscard]] std::string report(const Translation& translation, const Settings& settings) const {
        const gpu::EntryChoice entry{settings.entryPoint, {}};
        const gpu::Shader original =
            original_ ? gpu::Shader(translation.spirv->words(), entry) : gpu::originalOrEmitted(translation, entry);
        const bool standsIn = !std::ranges::equal(original.module().words(), translation.spirv->words());
        worker::Process process;
        worker::Gpu driver(process);
        const gpu::CompileTarget target = chooseTarget(driver.compileTargets(), target_);
        const gpu::Executable before = gpu::machineCode(driver, target, original, original);
        const gpu::Executable after =
            gpu::machineCode(driver, target, original, gpu::buildFrom(translation.ir, original.choice()).shader);

        std::string text = fmt::format("{} for {}: {}\n\n{}", after.name, target.name, target.description,
                                       statisticsTable(standsIn ? nullptr : &before, after));
        // The final form is the last.
        const std::span<const gpu::Listing> listings = (original_ ? before : after).listings;
        for (const gpu::Listing& listing : allForms_ || listings.empty() ? listings : listings.last(1)) {
            text +=
                fmt::format("\n== {}, {} ==\n{}\n", listing.name, original_ ? "original" : "translated", listing.text);
        }
        return text;
    }

    std::string path_;
    std::string target_;
    bool original_ = false;
    bool allForms_ = false;
};

} // namespace

std::unique_ptr<Command> isaCommand() {
    return std::make_unique<IsaCommand>();
}

} // namespace phiscope::cli
