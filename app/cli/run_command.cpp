#include "app/cli/gpu_options.h"
#include "app/cli/input_options.h"
#include "app/cli/output.h"
#include "app/cli/subgroup_option.h"
#include "app/files/png.h"
#include "app/worker_link/worker_gpu.h"
#include "core/gpu/inputs/guess.h"
#include "core/gpu/verdict/results.h"
#include "core/llvm/host/host.h"
#include "core/workbench/output_forms.h"
#include "core/workbench/program_output.h"
#include "core/workbench/run.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace phiscope::cli {
namespace {

/// A file to write, and the output that goes into it.
struct Saving {
    std::string target;
    std::string path;
};

bool isDataFile(const std::string& path) {
    return workbench::numberFormOf(path) || workbench::extensionOf(path) == ".png";
}

std::string savedBytes(const Saving& saving, const gpu::Plan& plan, const gpu::Outcome& outcome) {
    const workbench::OutputPart part = workbench::findOutput(plan, saving.target);
    if (const auto form = workbench::numberFormOf(saving.path)) {
        return workbench::writeNumbers(*form, plan, part, outcome);
    }
    if (!part.output->isImage) {
        throw Error(fmt::format("{} is a buffer, and cannot be saved as a picture", part.output->name));
    }
    return app::encodePng(gpu::pictureOf(plan, *part.output, outcome)).toStdString();
}

/// The buffers that were given, and with `withWritten` all that the shader can write.
std::string wordsText(const workbench::Prepared& run, const gpu::Outcome& outcome, bool withWritten) {
    std::map<gpu::Slot, gpu::Words> buffers = run.inputs.buffers;
    // Backwards, so that the first of an array of buffers has the last word.
    for (auto output = run.plan.outputs.rbegin(); output != run.plan.outputs.rend(); ++output) {
        if (!output->isImage && output->slot && (withWritten || buffers.contains(*output->slot))) {
            const gpu::Bytes& bytes = gpu::bytesOf(*output, outcome);
            gpu::Words& words = buffers[*output->slot];
            words.resize(bytes.size() / 4);
            std::memcpy(words.data(), bytes.data(), std::span(words).size_bytes());
        }
    }
    std::string text;
    for (const auto& [slot, words] : buffers) {
        text += fmt::format("{}:{}={}\n", slot.set, slot.binding, fmt::join(words, ","));
    }
    return text;
}

class RunCommand : public Command {
public:
    std::vector<Option> options() override {
        return joined(
            {{fileArgument(path_),
              {"--on", "WHERE", "What runs the translation", &runner_, false, {"interpreter", "gpu", "llvm"}},
              {"--step-limit", "N", fmt::format("Of the interpreter, for each workgroup (default: {})", stepLimit_),
               &stepLimit_},
              subgroupSizeOption(subgroupSize_),
              deviceOption(device_),
              {"--typed", "", "Print each field by its name and type, and not as words", &isTyped_},
              {"--json", "", "The same as a JSON object", &json_},
              {"-o,--output", "OUT", "Where to print; a .npy, .csv, .bin or .png takes the shader's one output",
               &output_},
              {"--save", "NAME=FILE", "Write a buffer, an array or an image as .npy, .csv, .bin or .png", &saves_}},
             inputs_.options()});
    }

    Status run(const Settings& settings) override {
        if (!subgroupSize_.empty() && runner_ != "interpreter") {
            throw UsageError("--subgroup-size is for the interpreter, and not for --on " + runner_);
        }
        if (!inputs_.buffers().empty() && !inputs_.hasFile()) {
            inputs_.setDefaults({.oneWorkgroup = true, .zeroesRest = true});
        }
        const std::vector<Saving> savings = parseSavings();
        Input input = readInput(path_, settings);
        std::vector<std::pair<std::string, std::string>> files;
        attemptOnDevice(input, [&](const Translation& translation) {
            const gpu::EntryChoice entry{settings.entryPoint, gpu::Stage::Compute};
            const workbench::Prepared run = workbench::prepare(translation, entry, inputs_.resolve(input, entry));
            // Before the run, which may be long.
            for (const Saving& saving : savings) {
                workbench::findOutput(run.plan, saving.target);
            }
            if (const auto warning = workbench::guessedInputsWarning(run)) {
                input.file.diagnostics.push_back(*warning);
            }
            const gpu::Outcome outcome = execute(run, translation.ir);
            for (const Saving& saving : savings) {
                files.emplace_back(saving.path, savedBytes(saving, run.plan, outcome));
            }
            if (savings.empty() || isTyped_ || json_) {
                files.emplace_back(isDataFile(output_) ? "-" : output_, printed(run, outcome));
            }
            warnOfShortDispatch(run, input);
        });
        printMessages(input.messages());
        if (!input.failed()) {
            for (const auto& [path, bytes] : files) {
                writeOutput(path, bytes);
            }
        }
        return input.status();
    }

private:
    [[nodiscard]] gpu::Outcome execute(const workbench::Prepared& run, const ir::Module& module) const {
        if (runner_ == "gpu") {
            worker::Process process;
            worker::Gpu driver(process);
            return workbench::runOnDevice(driver.runner(device_), run);
        }
        if (runner_ == "llvm") {
            eval::Resources resources = run.resources();
            llvm::runOnHost(llvm::Tools::find(), module, resources, run.runOptions());
            return gpu::outcomeOf(run.plan, resources);
        }
        eval::RunOptions options = run.runOptions();
        options.stepLimit = stepLimit_;
        options.subgroupSize = parseSubgroupSize(subgroupSize_);
        return workbench::interpret(run, module, options);
    }

    [[nodiscard]] std::vector<Saving> parseSavings() const {
        std::vector<Saving> savings;
        for (const std::string& option : saves_) {
            const auto [target, path] = splitAssignment(option, "--save", "0:1=out.npy");
            if (!isDataFile(path)) {
                throw UsageError(fmt::format("--save writes .npy, .csv, .bin, .raw or .png, not '{}'", path));
            }
            if (std::error_code unknown; std::filesystem::equivalent(path, path_, unknown)) {
                throw UsageError(fmt::format("{} is the shader, and would be overwritten; choose another name", path));
            }
            inputs_.refuseOverwriting(path);
            savings.push_back({target, path});
        }
        inputs_.refuseOverwriting(output_);
        if (isDataFile(output_)) {
            savings.push_back({{}, output_});
        }
        return savings;
    }

    /// Whether the inputs are lists of words and no more, so that the same lists are what the user expects back.
    [[nodiscard]] bool givesOnlyWords() const {
        const auto isWords = [](const std::string& option) {
            const auto [target, data] = splitAssignment(option, {}, {});
            return workbench::parseSlot(target) && !data.starts_with('@') && !data.starts_with("zeros:");
        };
        return !inputs_.buffers().empty() && !inputs_.hasFile() && std::ranges::all_of(inputs_.buffers(), isWords);
    }

    [[nodiscard]] std::string printed(const workbench::Prepared& run, const gpu::Outcome& outcome) const {
        if (json_ || workbench::extensionOf(output_) == ".json") {
            return workbench::typedJson(run.plan, outcome);
        }
        if (isTyped_) {
            return workbench::typedText(run.plan, outcome);
        }
        const std::optional<std::string> plain = workbench::programOutput(run, outcome);
        return plain ? *plain : wordsText(run, outcome, !givesOnlyWords());
    }

    void warnOfShortDispatch(const workbench::Prepared& run, Input& input) const {
        const gpu::Interface& interface = run.shader.interface();
        const std::uint32_t elements = gpu::longestGivenArray(interface, run.inputs).value_or(0);
        if (run.inputs.oneWorkgroup && interface.knowsItsWorkgroup && elements > interface.workgroup.count() &&
            !givesOnlyWords()) {
            input.file.diagnostics.push_back(
                {Severity::Warning, 0,
                 fmt::format("one workgroup of {} ran for {} elements; give --groups all, or --groups X,Y,Z",
                             interface.workgroup.count(), elements)});
        }
    }

    std::string path_;
    InputOptions inputs_;
    std::string runner_ = "interpreter";
    std::uint32_t stepLimit_ = eval::RunOptions().stepLimit;
    std::string subgroupSize_;
    std::string device_;
    bool isTyped_ = false;
    bool json_ = false;
    std::string output_ = "-";
    std::vector<std::string> saves_;
};

} // namespace

std::unique_ptr<Command> runCommand() {
    return std::make_unique<RunCommand>();
}

} // namespace phiscope::cli
