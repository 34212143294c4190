#include "app/cli/input_options.h"
#include "app/cli/output.h"
#include "core/course/phase.h"
#include "core/emit/emit.h"
#include "core/explain/sentence.h"
#include "core/explain/state_text.h"
#include "core/spirv/listing.h"
#include "core/workbench/study.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace phiscope::cli {
namespace {

using Json = nlohmann::ordered_json;

/// Words one function's steps, and each of its tables as it stood last.
class Transcript {
public:
    Transcript(const Translation& translation, const spirv::Listing& listing, const course::Sitting& sitting)
        : translation_(translation), listing_(listing), sitting_(sitting) {}

    [[nodiscard]] std::string text() const {
        std::string text;
        for (trace::StepId step = sitting_.stepAt(1); step <= sitting_.last; ++step.index) {
            text += fmt::format("{:>6}  {}\n", step.index + 1, sentenceAt(step));
            for (const trace::StateTable* table : tablesEndingAt(step)) {
                const std::vector<trace::StateRow> rows = rowsOf(*table);
                const report::StateLayout layout(translation_, listing_, *table, rows);
                text += fmt::format("\n        {}\n      {}\n", table->title, layout.heading().text());
                for (const trace::StateRow& row : rows) {
                    text += fmt::format("      {}\n", layout.line(row).text());
                }
                text += "\n";
            }
        }
        return text;
    }

    void addTo(Json& function) const {
        function["steps"] = function["tables"] = Json::array();
        for (trace::StepId step = sitting_.stepAt(1); step <= sitting_.last; ++step.index) {
            function["steps"].push_back({{"step", step.index + 1}, {"sentence", sentenceAt(step)}});
            for (const trace::StateTable* table : tablesEndingAt(step)) {
                Json rows = Json::array();
                for (const trace::StateRow& row : rowsOf(*table)) {
                    Json& cells = rows.emplace_back(Json::array());
                    for (const trace::Word& cell : row.cells) {
                        report::Phrase phrase(translation_, listing_);
                        phrase.addWord(cell);
                        cells.push_back(phrase.text());
                    }
                }
                function["tables"].push_back({{"title", table->title}, {"columns", table->columns}, {"rows", rows}});
            }
        }
    }

private:
    [[nodiscard]] std::string sentenceAt(trace::StepId step) const {
        return report::sentence(translation_, listing_, translation_.history[step]).text();
    }

    static std::vector<trace::StateRow> rowsOf(const trace::StateTable& table) {
        std::vector<trace::StateRow> rows = trace::rowsAt(table, trace::StepId(table.until.index - 1));
        std::erase_if(rows, [](const trace::StateRow& row) { return row.change == trace::RowChange::Removed; });
        for (trace::StateRow& row : rows) {
            row.change = trace::RowChange::Kept;
        }
        return rows;
    }

    [[nodiscard]] std::vector<const trace::StateTable*> tablesEndingAt(trace::StepId step) const {
        std::vector<const trace::StateTable*> tables = report::tablesAt(translation_.history, step);
        std::erase_if(tables, [&](const trace::StateTable* table) {
            return table->until.index != step.index + 1 || rowsOf(*table).empty();
        });
        return tables;
    }

    const Translation& translation_;
    const spirv::Listing& listing_;
    const course::Sitting sitting_;
};

std::string_view nameOf(workbench::Proof::Verdict verdict) {
    switch (verdict) {
    case workbench::Proof::Verdict::Same: return "same";
    case workbench::Proof::Verdict::Differs: return "differs";
    case workbench::Proof::Verdict::CouldNotRun: break;
    }
    return "not run";
}

class StudyCommand : public Command {
public:
    std::vector<Option> options() override {
        std::string names;
        for (const course::AlgorithmInfo& row : course::algorithms()) {
            names += fmt::format("{}{}", names.empty() ? "" : ", ", row.name);
        }
        std::vector<Option> all{
            fileArgument(path_),
            {"ALGORITHM", "", fmt::format("One of {}:N, for N registers", names), &algorithm_, true},
            {"--function", "NAME", "Print only this function", &function_},
            {"--code", "", "Print only the code that it leaves, and not its steps", &isOnlyCode_},
            {"--json", "", "The same as a JSON object", &json_},
            {"-o,--output", "OUT.spv", "Also write that code as SPIR-V", &output_}};
        std::ranges::move(inputs_.options(), std::back_inserter(all));
        return all;
    }

    Status run(const Settings& settings) override {
        const course::Topic topic = chosenTopic();
        inputs_.setDefaults({.oneWorkgroup = true});
        inputs_.request();
        Input input = readInput(path_, settings);
        Status status = Status::CouldNotTell;
        input.attempt([&](const Translation& first) {
            const auto findings = std::make_shared<workbench::Findings>();
            const Translation translation =
                workbench::withStudy(first, workbench::studyPhase(topic, proofInputs(input, settings), findings));
            status = report(translation, *findings, input);
        });
        printMessages(input.messages());
        return input.failed() ? Status::CouldNotTell : status;
    }

private:
    [[nodiscard]] course::Topic chosenTopic() const {
        try {
            const course::Topic topic = course::topicNamed(algorithm_);
            if (!output_.empty() && !course::info(topic.algorithm).rewrites) {
                throw UsageError(fmt::format("{} changes no code, so there is none to write", algorithm_));
            }
            return topic;
        } catch (const Error& error) {
            throw UsageError(error.what());
        }
    }

    [[nodiscard]] workbench::ProofInputs proofInputs(const Input& input, const Settings& settings) const {
        workbench::ProofInputs on{.entry = {settings.entryPoint, std::nullopt}};
        try {
            on.inputs = inputs_.resolve(input, on.entry);
        } catch (const gpu::CannotRun&) {
            // The algorithm needs no run, and the proof will say why it has none.
            return on;
        }
        return on;
    }

    Status report(const Translation& translation, const workbench::Findings& findings, Input& input) const {
        const spirv::Listing listing(*translation.spirv);
        const spirv::FunctionId only = translation.findFunction(function_);
        std::string text;
        Json json{{"algorithm", course::studyPhaseOf(translation.history)->name}, {"functions", Json::array()}};
        for (spirv::FunctionId function(0); function.index < translation.spirv->functions().size(); ++function.index) {
            const std::optional<course::Sitting> sitting = course::sittingOf(translation.history, function);
            if (!sitting || (only && only != function)) {
                continue;
            }
            const std::string& name = translation.ir.functions()[function.index].name;
            const auto study = std::ranges::find(findings.studies, function,
                                                 [](const course::Study& each) { return each.program.function; });
            const bool isFinished = study != findings.studies.end() && study->refusal.empty();
            if (!isFinished) {
                const trace::Step& last = translation.history[sitting->last];
                input.file.diagnostics.push_back(
                    {.message = fmt::format("in {}: {}", name, report::sentence(translation, listing, last).text())});
            }
            const Transcript transcript(translation, listing, *sitting);
            const std::string code = isFinished ? course::toText(study->program) : "";
            Json& entry = json["functions"].emplace_back(Json{{"name", name}, {"code", code}});
            if (json_ && !isOnlyCode_) {
                transcript.addTo(entry);
            } else if (!json_) {
                text += fmt::format("# function {}\n{}{}\n", name, isOnlyCode_ ? "" : transcript.text() + "\n", code);
            }
        }
        if (findings.proof) {
            text += fmt::format("# {}\n", findings.proof->sentence);
            json["proof"] = {{"verdict", nameOf(findings.proof->verdict)}, {"sentence", findings.proof->sentence}};
        }
        writeOutput("-", json_ ? json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n" : text);
        if (!output_.empty() && findings.code && !input.failed()) {
            const std::vector<spirv::Word> words = emitter::toSpirv(findings.code->ir).words;
            writeOutput(output_, {reinterpret_cast<const char*>(words.data()), std::span(words).size_bytes()});
        }
        const bool differs = findings.proof && findings.proof->verdict == workbench::Proof::Verdict::Differs;
        return differs ? Status::Found : Status::Done;
    }

    std::string path_;
    std::string algorithm_;
    std::string function_;
    bool isOnlyCode_ = false;
    bool json_ = false;
    std::string output_;
    InputOptions inputs_;
};

} // namespace

std::unique_ptr<Command> studyCommand() {
    return std::make_unique<StudyCommand>();
}

} // namespace phiscope::cli
