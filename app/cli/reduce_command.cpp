#include "app/cli/blame_options.h"
#include "app/cli/gpu_options.h"
#include "app/cli/output.h"
#include "app/files/chain_files.h"
#include "core/reduce/reduce.h"
#include "core/spirv/program_kind.h"
#include "core/workbench/input_file.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <atomic>
#include <csignal>
#include <filesystem>

namespace phiscope::cli {
namespace {

/// A signal's handler can reach nothing else.
std::atomic<bool> isInterrupted = false;

/// A second signal ends the program as usual.
extern "C" void noteInterruption(int signal) {
    isInterrupted = true;
    std::signal(signal, SIG_DFL);
}

class ReduceCommand : public Command {
public:
    std::vector<Option> options() override {
        return joined(
            {{fileArgument(path_),
              {"-o,--output", "OUT", "The smallest shader so far: assembly if it ends in .spvasm, and else a binary",
               &output_, true},
              {"--test", "SCRIPT", "Shrink while this exits with 0, given the file as its last word or as {in}",
               &test_},
              {"--driver", "", "Shrink while the device disagrees with the interpreter", &blamesDriver_},
              {"--stop-after", "SECONDS", "Stop then, with the best so far, as Ctrl+C does", &patience_},
              {"--json", "", "Print the outcome as a JSON object", &json_}},
             shared_.options()});
    }

    Status run(const Settings& settings) override {
        if (int{shared_.hasSteps()} + int{!test_.empty()} + int{blamesDriver_} != 1) {
            throw UsageError("say in one way what goes wrong: a compiler, by --through or --opt; a script, by --test; "
                             "or the device, by --driver");
        }
        app::ShaderFile file = app::loadShaderFile(QString::fromStdString(path_), settings.compile);
        file.module = spirv::asToolsTakeIt(file.module);
        try {
            shared_.inputs().refuseOverwriting(output_);
            const std::vector<blame::Step> steps = shared_.steps();
            if (!file.module) {
                return giveUp(app::linkOf(file).failure);
            }
            const reduce::Options options = optionsFor(file, settings);
            std::signal(SIGINT, noteInterruption);
            std::signal(SIGTERM, noteInterruption);
            if (blamesDriver_) {
                finish(*file.module, reduce::reduceOnDevice(file.module, options));
            } else if (test_.empty()) {
                finish(*file.module, reduce::reduceThrough(file.module, steps, options));
            } else {
                finish(*file.module, reduce::reduceWhile(file.module, test_, options));
            }
            return Status::Done;
        } catch (const reduce::NothingToReduce& reason) {
            return giveUp(file.describe({.message = fmt::format("there is nothing to reduce: {}", reason.what())}));
        } catch (const blame::Cancelled&) {
            return giveUp(file.describe({.message = "it was stopped before the fault had been found"}));
        } catch (const Error& error) {
            return giveUp(file.describe(error.diagnostic()));
        } catch (const gpu::CannotRun& reason) {
            return giveUp(file.describe({.message = reason.what()}));
        }
    }

private:
    reduce::Options optionsFor(const app::ShaderFile& file, const Settings& settings) {
        reduce::Options options{shared_.searchOptions(file, settings), shared_.stepOptions(settings)};
        options.search.isCancelled = [this, start = std::chrono::steady_clock::now()] {
            return isInterrupted ||
                   (patience_ != 0 && std::chrono::steady_clock::now() - start > std::chrono::seconds(patience_));
        };
        options.onProgress = [this](const reduce::Progress& progress) {
            if (progress.best == written_) {
                return;
            }
            printMessages(fmt::format("{:>6} instructions after {} tests\n", progress.best->instructions().size(),
                                      progress.tests));
            written_ = progress.best;
            // Whatever ends the program, the file holds the best so far. A pipe can only take one.
            if (output_ != "-" && !std::filesystem::is_fifo(output_) && !std::filesystem::is_character_file(output_)) {
                write(*written_);
            }
        };
        return options;
    }

    void write(const spirv::Module& module) const {
        if (!output_.ends_with(".spvasm")) {
            writeOutput(output_, {reinterpret_cast<const char*>(module.words().data()), module.words().size_bytes()});
            return;
        }
        writeOutput(output_, app::assemblyOf(module));
    }

    void finish(const spirv::Module& original, const reduce::Reduction& reduction) const {
        write(*reduction.module);
        const bool isFile = output_ != "-" && std::filesystem::is_regular_file(output_);
        const std::string inputsPath = reduction.inputs && isFile ? output_ + ".inputs.json" : "";
        if (!inputsPath.empty()) {
            writeOutput(inputsPath, workbench::writeInputs(reduction.inputs.value(), reduction.guesses));
        }
        const std::size_t before = original.instructions().size();
        const std::size_t after = reduction.module->instructions().size();
        if (json_) {
            print({{"reduced", true},
                   {"file", output_},
                   {"instructionsBefore", before},
                   {"instructions", after},
                   {"tests", reduction.tests},
                   {"stopped", reduction.wasStopped},
                   {"fault", reduction.fault},
                   {"inputs", inputsPath}});
            return;
        }
        std::string text = fmt::format("{}: {} instructions, from {}, after {} tests{}\n", output_, after, before,
                                       reduction.tests, reduction.wasStopped ? "; stopped early" : "");
        if (!reduction.fault.empty()) {
            text +=
                fmt::format("  {}: {}\n", blamesDriver_ ? "on the device" : "through the compiler", reduction.fault);
        }
        text += inputsPath.empty() ? "" : fmt::format("  it needs its inputs: --inputs {}\n", inputsPath);
        say(text);
    }

    /// Standard output may be taken by the shader.
    void say(const std::string& text) const {
        if (output_ == "-") {
            printMessages(text);
        } else {
            writeOutput("-", text);
        }
    }

    void print(const nlohmann::ordered_json& json) const {
        say(json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
    }

    [[nodiscard]] Status giveUp(const std::string& message) const {
        printMessages(message + '\n');
        if (json_) {
            print({{"reduced", false}, {"reason", message}});
        }
        return Status::CouldNotTell;
    }

    std::string path_;
    std::string output_;
    std::string test_;
    std::uint32_t patience_ = 0;
    bool blamesDriver_ = false;
    bool json_ = false;
    BlameOptions shared_;
    std::shared_ptr<const spirv::Module> written_;
};

} // namespace

std::unique_ptr<Command> reduceCommand() {
    return std::make_unique<ReduceCommand>();
}

} // namespace phiscope::cli
