#include "app/cli/input.h"
#include "app/cli/output.h"
#include "core/report/dump.h"

#include <fmt/format.h>

namespace phiscope::cli {
namespace {

class DumpCommand : public Command {
public:
    std::vector<Option> options() override {
        return {fileArgument(path_),
                {"--format", "FORMAT", "The form of the dump", &format_, false, {"text"}},
                {"--view", "VIEW", "Which part to print", &view_, false, {"listing", "cf", "phi", "ssa", "all"}},
                {"--step", "N", "Show the state after this step, counted from 1 (default: the last)", &step_},
                {"--function", "NAME", "Print only this function", &function_},
                {"-o,--output", "OUT", "Where to write it", &output_}};
    }

    Status run(const Settings& settings) override {
        Input input = readInput(path_, settings, History::Keep);
        // Text that does not compile is all there is to show of it.
        std::string dump = input.file.module ? "" : input.file.text;
        input.attempt([&](Translation& translation) {
            seek(translation);
            dump = report::dumpText(translation, {views(), function_, input.file.diagnostics});
        });
        if (!dump.empty()) {
            writeOutput(output_, dump);
        }
        printMessages(input.messages());
        return input.status();
    }

private:
    void seek(Translation& translation) const {
        const std::size_t steps = translation.history.steps.size();
        if (step_ > steps) {
            throw Error(fmt::format("there is no step {}: the translation takes {}", step_, steps));
        }
        if (step_ != 0) {
            translation.seek(trace::StepId(step_ - 1));
        }
    }

    report::DumpViews views() const {
        const auto wanted = [&](std::string_view view) { return view_ == view || view_ == "all"; };
        return {.listing = wanted("listing"), .tree = wanted("cf"), .phis = wanted("phi"), .ssa = wanted("ssa")};
    }

    std::string path_;
    std::string format_ = "text";
    std::string view_ = "all";
    std::uint32_t step_ = 0;
    std::string function_;
    std::string output_ = "-";
};

} // namespace

std::unique_ptr<Command> dumpCommand() {
    return std::make_unique<DumpCommand>();
}

} // namespace phiscope::cli
