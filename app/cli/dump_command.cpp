#include "app/cli/input.h"
#include "app/cli/output.h"
#include "app/export/dump_formats.h"
#include "app/files/project.h"
#include "core/workbench/study.h"

#include <fmt/format.h>

namespace phiscope::cli {
namespace {

class DumpCommand : public Command {
public:
    std::vector<Option> options() override {
        return {fileArgument(path_),
                {"--format",
                 "FORMAT",
                 "The form of the dump. A worksheet and its answers are pages to print",
                 &format_,
                 false,
                 {app::dumpFormatNames.begin(), app::dumpFormatNames.end()}},
                {"--view",
                 "VIEW",
                 "Which part to print, as text or JSON",
                 &view_,
                 false,
                 {"listing", "cf", "phi", "ssa", "all"}},
                {"--compact", "", "Write the SSA as code, in the text and in a graph of blocks", &isCompact_},
                {"--graph",
                 "MODE",
                 "Which graph to draw (default: blocks, or values if there is no branch)",
                 &graph_,
                 false,
                 {"input", "blocks", "values", "textbook"}},
                {"--follow", "VARIABLE", "Draw the textbook's picture with only these local variables", &follow_},
                {"--algorithm", "NAME", "Add the steps of one that `study` knows, and draw the textbook's picture",
                 &algorithm_},
                {"--overlay",
                 "NAME",
                 "Lay this over the graph",
                 &overlays_,
                 false,
                 {"dominators", "frontiers", "liveness"}},
                {"--dark", "", "Draw SVG in the dark theme", &isDark_},
                {"--step", "N", "Show the state after this step, counted from 1 (default: the last)", &step_},
                {"--function", "NAME", "Print only this function", &function_},
                {"-o,--output", "OUT", "Where to write it", &output_}};
    }

    Status run(const Settings& settings) override {
        if (!follow_.empty() && !graph_.empty() && graph_ != "textbook") {
            throw UsageError("take only one of --graph and --follow");
        }
        if (isCompact_ && format_ != "text" && format_ != "dot" && format_ != "svg") {
            throw UsageError("--compact goes with the formats text, dot and svg");
        }
        Input input = readInput(path_, settings, History::Keep);
        // Text that does not compile is all there is to show of it.
        QByteArray dump = QByteArray::fromStdString(input.file.module || format_ != "text" ? "" : input.file.text);
        input.attempt([&](Translation& translation) {
            const app::Project saved = input.file.project ? *input.file.project : app::Project();
            if (const auto topic = algorithm_.empty() ? saved.topic : course::topicNamed(algorithm_)) {
                translation = workbench::withStudy(translation, workbench::studyPhase(*topic));
            }
            seek(translation);
            std::vector<Diagnostic> messages;
            for (const Diagnostic& diagnostic : input.file.diagnostics) {
                messages.push_back(input.file.locate(diagnostic));
            }
            exports::Subject subject(input.file.shaderName(), std::move(translation), std::move(messages), saved.notes);
            dump = app::dumpAs(subject, requestFor(subject, saved, settings));
        });
        if (!dump.isEmpty()) {
            writeOutput(output_, {dump.constData(), static_cast<std::size_t>(dump.size())});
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

    app::DumpRequest requestFor(const exports::Subject& subject, const app::Project& saved,
                                const Settings& settings) const {
        const auto wanted = [&](std::string_view view) { return view_ == view || view_ == "all"; };
        const Translation& translation = subject.translation;
        app::DumpRequest request{
            .format = static_cast<app::DumpFormat>(std::ranges::find(app::dumpFormatNames, format_) -
                                                   app::dumpFormatNames.begin()),
            .views = {.listing = wanted("listing"), .tree = wanted("cf"), .phis = wanted("phi"), .ssa = wanted("ssa")},
            .function = translation.findFunction(function_),
            .isOnlyThatFunction = !function_.empty(),
            .scheme = isDark_ ? report::Scheme::Dark : report::Scheme::Light,
            .inputs = saved.inputs,
            .entryPoint = settings.entryPoint,
            .chain = saved.chain};
        for (const spirv::FunctionId fallback :
             {translation.history.functionOf(translation.current), saved.function, subject.mainFunction()}) {
            request.function = request.function ? request.function : fallback;
        }
        if (isCompact_) {
            request.views.isSsaCompact = true;
            request.folds.topic = graph::topicOf(translation.history, translation.current);
        }
        if (!graph_.empty() || !follow_.empty() || !algorithm_.empty()) {
            request.graph.mode = graph_.empty() ? graph::Mode::Textbook : graph::modeNamed(graph_);
            for (const std::string& names : follow_) {
                std::ranges::copy(graph::variablesNamed(*translation.spirv, subject.listing, request.function, names),
                                  std::back_inserter(request.graph.variables));
            }
        } else if (request.function == saved.function) {
            request.graph = saved.graph;
        }
        for (const std::string& overlay : overlays_) {
            request.graph.overlays.turnOn(overlay);
        }
        return request;
    }

    std::string path_;
    std::string format_ = "text";
    std::string view_ = "all";
    std::string graph_;
    std::vector<std::string> follow_;
    std::string algorithm_;
    std::vector<std::string> overlays_;
    bool isCompact_ = false;
    bool isDark_ = false;
    std::uint32_t step_ = 0;
    std::string function_;
    std::string output_ = "-";
};

} // namespace

std::unique_ptr<Command> dumpCommand() {
    return std::make_unique<DumpCommand>();
}

} // namespace phiscope::cli
