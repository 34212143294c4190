#include "app/cli/input_sets.h"

#include "app/cli/output.h"
#include "core/workbench/input_file.h"
#include "core/workbench/output_forms.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace phiscope::cli {

std::vector<Option> InputSetOptions::options() {
    return {
        {"--show-inputs", "", "Print the set of inputs on which they differ, or else every set", &shows_},
        {"--save-inputs", "OUT",
         "Save for --inputs: to a .json file the set on which they differ (or else the first), to a folder every set",
         &target_}};
}

bool InputSetOptions::isOneFile() const {
    return workbench::extensionOf(target_) == ".json";
}

void InputSetOptions::requireFolder() const {
    if (isOneFile()) {
        throw UsageError(
            "with several shaders or entry points, --save-inputs takes a folder; or choose one with --entry");
    }
}

std::string InputSetOptions::report(std::string label, const gpu::Verdict& verdict, const gpu::Shader& planned,
                                    const gpu::Inputs& given) const {
    const bool differs = verdict.result == gpu::Verdict::Result::Differs;
    const bool savesAll = !target_.empty() && !isOneFile();
    label.erase(0, label.find_first_not_of("./:"));
    std::ranges::replace(label, '/', '_');
    std::string text;
    for (std::size_t index = 0; index < verdict.trials.size(); ++index) {
        const bool decides = index == (differs ? verdict.trials.size() - 1 : 0);
        const bool isShown = shows_ && (decides || !differs);
        const bool isSaved = savesAll || (isOneFile() && decides);
        if (!isShown && !isSaved) {
            continue;
        }
        const gpu::Inputs inputs = gpu::inputSet(given, verdict.trials[index].variation);
        const gpu::Plan plan = gpu::makePlan(planned, inputs);
        if (isShown) {
            text += fmt::format("set {} of inputs:\n{}", index + 1, workbench::inputsText(plan));
        }
        if (savesAll) {
            // Writing into it tells why it could not be made.
            std::error_code unused;
            std::filesystem::create_directories(target_, unused);
        }
        if (isSaved) {
            writeOutput(savesAll ? fmt::format("{}/{}.set-{}.json", target_, label, index + 1) : target_,
                        workbench::writeInputs(inputs, plan.guesses));
        }
    }
    return text;
}

} // namespace phiscope::cli
