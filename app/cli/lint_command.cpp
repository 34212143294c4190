#include "app/cli/batch.h"
#include "app/cli/gpu_options.h"
#include "app/cli/input_options.h"
#include "app/cli/output.h"
#include "app/cli/subgroup_option.h"
#include "core/gpu/verdict/builds.h"
#include "core/lint/lint.h"
#include "core/workbench/validation.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <atomic>

namespace phiscope::cli {
namespace {

Diagnostic diagnosticAt(const Input& input, spirv::InstructionId instruction, std::string message = {}) {
    return {Severity::Warning, instruction ? input.file.module->lineOf(instruction) : 0, std::move(message),
            instruction};
}

/// As a warning, but for that word.
std::string noteLine(const Input& input, Diagnostic diagnostic) {
    const std::string message = std::exchange(diagnostic.message, {});
    const std::string start = input.file.describe(diagnostic);
    return fmt::format("{}note: {}\n", start.substr(0, start.rfind("warning")), message);
}

std::string lintText(const Input& input, const lint::Report& report) {
    std::string text;
    for (const lint::Finding& finding : report.findings) {
        const Diagnostic message = diagnosticAt(
            input, finding.instruction, fmt::format("{} [{}]", lint::describe(finding), lint::nameOf(finding.kind)));
        text += finding.isNote ? noteLine(input, message) : input.file.describe(message) + '\n';
    }
    for (const Diagnostic& gap : report.gaps) {
        text += noteLine(input, gap);
    }
    return text;
}

std::string lintJson(const std::string& path, const Input& input, const lint::Report& report, bool wasRead) {
    using Json = nlohmann::ordered_json;
    const auto lineOf = [&](spirv::InstructionId instruction) {
        return instruction ? Json(input.file.locate(diagnosticAt(input, instruction)).line) : Json();
    };
    Json line{{"file", path},
              {"read", wasRead},
              {"findings", Json::array()},
              {"notes", Json::array()},
              {"notRun", Json::array()}};
    for (const lint::Finding& finding : report.findings) {
        const std::optional<gpu::Pick>& pick = finding.pick;
        line[finding.isNote ? "notes" : "findings"].push_back(
            {{"kind", lint::nameOf(finding.kind)},
             {"line", lineOf(finding.instruction)},
             {"otherLine", lineOf(finding.other)},
             {"message", lint::describe(finding)},
             {"entryPoint", finding.entryPoint},
             {"invocation", pick ? Json::array({pick->x, pick->y, pick->z}) : Json()},
             {"guessed", finding.dependsOnGuesses}});
    }
    for (const Diagnostic& gap : report.gaps) {
        line["notRun"].push_back(gap.message);
    }
    return line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// Silence would not say how much was looked at.
std::string cleanSummary(std::size_t entryPointsRun) {
    if (entryPointsRun == 0) {
        return "No findings by analysis. No entry point was run.\n";
    }
    return fmt::format("No findings. {} run, with guesses for any inputs that were not given.\n",
                       entryPointsRun == 1 ? "1 entry point was" : fmt::format("{} entry points were", entryPointsRun));
}

class LintCommand : public Command {
public:
    std::vector<Option> options() override {
        return joined(
            {batch_.options(),
             {subgroupSizeOption(subgroupSize_),
              {"--step-limit", "N", fmt::format("Of the interpreter, for each workgroup (default: {})", stepLimit_),
               &stepLimit_},
              {"--json", "", "Print a JSON object for each file", &json_},
              {"--strict", "", "Exit with 1 for a note too, and with 3 for what could not be run", &isStrict_}},
             inputs_.options()});
    }

    [[nodiscard]] std::string defaultPasses() const override { return "none"; }

    Status run(const Settings& settings) override {
        try {
            inputs_.request();
        } catch (const Error& error) {
            printMessages(fmt::format("phiscope-cli: error: {}\n", error.what()));
            return Status::CouldNotTell;
        }
        const Status status = batch_.run([&](const std::string& path) { return reportOn(path, settings); },
                                         Jobs::Order::AsGiven, Status::CouldNotTell);
        if (status == Status::Done && !json_) {
            printMessages(cleanSummary(entryPointsRun_));
        }
        return status;
    }

private:
    [[nodiscard]] FileReport reportOn(const std::string& path, const Settings& settings) {
        // The validator's verdict is a finding here, and no message.
        Settings unvalidated = settings;
        unvalidated.validate = false;
        Input input = readInput(path, unvalidated);
        lint::Report report;
        bool wasRead = false;
        input.attempt([&](const Translation&) {
            report = examine(input, settings);
            wasRead = true;
        });
        entryPointsRun_ += report.entryPointsRun;
        Status status = !wasRead || (isStrict_ && !report.gaps.empty()) ? Status::CouldNotTell : Status::Done;
        if (std::ranges::any_of(report.findings,
                                [&](const lint::Finding& each) { return isStrict_ || !each.isNote; })) {
            status = Status::Found;
        }
        return {json_ ? lintJson(path, input, report, wasRead) : lintText(input, report), input.messages(), status};
    }

    [[nodiscard]] lint::Report examine(const Input& input, const Settings& settings) const {
        if (!input.file.module->problems().empty() && input.failed()) {
            throw Error("it could not be read in full");
        }
        const workbench::Validation validation =
            settings.validate ? workbench::validateInput(*input.file.module, settings.environment)
                              : workbench::Validation();
        lint::Report report =
            validation.isValid() ? lint::lint(input.file.module, requestFor(input, settings)) : lint::Report();
        if (validation.verdict) {
            report.findings.insert(report.findings.begin(),
                                   {.kind = validation.isValid() ? lint::Kind::VulkanRule : lint::Kind::Invalid,
                                    .instruction = validation.verdict->instruction,
                                    .reason = validation.verdict->message});
        }
        return report;
    }

    [[nodiscard]] lint::Request requestFor(const Input& input, const Settings& settings) const {
        lint::Request request{.entryPoint = settings.entryPoint, .stepLimit = stepLimit_};
        request.subgroupSize = subgroupSize_.empty() ? request.subgroupSize : parseSubgroupSize(subgroupSize_);
        request.inputsOf = [this, &input](const gpu::EntryChoice& entry) {
            // One list of inputs may serve shaders that each have only some of them.
            const bool isLenient = batch_.isMany() || input.file.module->entryPoints().size() > 1;
            const auto makeShader = [&](const gpu::SpecValues& values) {
                return gpu::buildFrom(input.translation.value().ir, entry, values, gpu::Shader::Origin::Emitter).shader;
            };
            std::vector<std::string> unknown;
            return inputs_.bind(input.file.project.get(), makeShader, isLenient ? &unknown : nullptr);
        };
        return request;
    }

    Batch batch_;
    InputOptions inputs_;
    std::string subgroupSize_;
    std::uint32_t stepLimit_ = eval::RunOptions().stepLimit;
    bool json_ = false;
    bool isStrict_ = false;
    std::atomic<std::size_t> entryPointsRun_ = 0;
};

} // namespace

std::unique_ptr<Command> lintCommand() {
    return std::make_unique<LintCommand>();
}

} // namespace phiscope::cli
