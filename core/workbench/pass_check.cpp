#include "core/workbench/pass_check.h"

#include "core/blame/report.h"
#include "core/emit/emit.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace phiscope::workbench {
namespace {

using PassOutcome = PassReport::Outcome;

std::string_view nameOfOutcome(PassOutcome outcome) {
    switch (outcome) {
    case PassOutcome::Passed: return "passed";
    case PassOutcome::Failed: return "failed";
    case PassOutcome::CouldNotTell: return "inconclusive";
    default: return "skipped";
    }
}

std::array<std::pair<const char*, const PassReport::Answer*>, 3> answersOf(const PassReport& report) {
    return {{{"validity", &report.validity}, {"meaning", &report.meaning}, {"goals", &report.goals}}};
}

std::string describeDifference(const blame::Chain& chain, const blame::Finding& finding) {
    constexpr std::size_t mostInputs = 4;
    std::string text = finding.symptom;
    try {
        for (const blame::WrongNumber& number : blame::wrongNumbers(blame::runBoth(chain, finding), 1)) {
            text += fmt::format("\n{} ends as {}, and should end as {}", number.name, number.actual, number.expected);
        }
        std::vector<std::string> inputs;
        for (const blame::Operand& input : blame::inputsOf(blame::planOf(chain, finding), finding, mostInputs)) {
            inputs.push_back(input.value.empty() ? input.name : fmt::format("{} = {}", input.name, input.value));
        }
        text += inputs.empty() ? "" : fmt::format("\nfor the inputs {}", fmt::join(inputs, ", "));
    } catch (const gpu::CannotRun& reason) {
        text += fmt::format("\n{}", reason.what());
    }
    return text;
}

void judgeRuns(const Translation& before, const Translation& after, PassReport& report) {
    const blame::Chain chain = {{"before", std::make_shared<spirv::Module>(emitter::toSpirv(before.ir).words)},
                                {"after", std::make_shared<spirv::Module>(emitter::toSpirv(after.ir).words)}};
    const blame::Result result =
        blame::blame(chain, {.entryPoint = before.options.entryPoint, .engine = blame::Options::Engine::Interpreter});
    if (!result.finding) {
        const bool isSame = result.verdict == blame::Verdict::Same;
        report.meaning = {isSame ? PassOutcome::Passed : PassOutcome::CouldNotTell,
                          result.links.back().isUnchanged ? "the pass changed nothing" : result.reason};
    } else if (result.finding->kind != blame::Finding::Kind::Invalid) {
        report.meaning = {PassOutcome::Failed, describeDifference(chain, *result.finding)};
    } else if (result.finding->link == 0) {
        report.meaning = {PassOutcome::CouldNotTell, "it is invalid before the pass: " + result.finding->symptom};
    } else {
        report.validity = {PassOutcome::Failed, "its SPIR-V is invalid: " + result.finding->symptom};
    }
}

PassReport::Answer judgeGoals(const ir::Module& before, const ir::Module& after, std::span<const PassGoal> goals) {
    constexpr std::size_t mostShown = 6;
    if (goals.empty()) {
        return {PassOutcome::Skipped, "the shader states none"};
    }
    PassOutcome outcome = PassOutcome::Passed;
    std::vector<std::string> lines;
    for (const PassGoal& goal : goals) {
        const std::vector<std::string> found = goal.countedIn(after);
        lines.push_back(fmt::format("line {} wants {}: the pass found {} and left {}", goal.line, goal.text(),
                                    goal.countedIn(before).size(), found.size()));
        if (goal.isMetBy(found.size())) {
            continue;
        }
        outcome = PassOutcome::Failed;
        for (const std::string& each : std::span(found).first(std::min(found.size(), mostShown))) {
            lines.push_back("  " + each);
        }
        if (found.size() > mostShown) {
            lines.push_back(fmt::format("  and {} more", found.size() - mostShown));
        }
    }
    return {outcome, fmt::to_string(fmt::join(lines, "\n"))};
}

} // namespace

PassOutcome PassReport::outcome() const {
    const std::array outcomes = {validity.outcome, meaning.outcome, goals.outcome};
    if (std::ranges::count(outcomes, Outcome::Failed) > 0) {
        return Outcome::Failed;
    }
    const bool isSure = validity.outcome == Outcome::Passed && meaning.outcome == Outcome::Passed;
    return isSure ? Outcome::Passed : Outcome::CouldNotTell;
}

std::string PassReport::text(std::string_view file) const {
    constexpr std::size_t detailColumn = 26;
    std::string text = fmt::format("{}: {}\n", file, nameOfOutcome(outcome()));
    for (const auto& [name, answer] : answersOf(*this)) {
        std::string line = fmt::format("  {:<9} {}", name, nameOfOutcome(answer->outcome));
        line.resize(answer->detail.empty() ? line.size() : detailColumn, ' ');
        for (const char character : answer->detail) {
            line += character;
            line.append(character == '\n' ? detailColumn : 0, ' ');
        }
        text += line + '\n';
    }
    return text;
}

std::string PassReport::json(std::string_view file) const {
    using Json = nlohmann::ordered_json;
    Json object{{"file", file}, {"verdict", nameOfOutcome(outcome())}};
    for (const auto& [name, answer] : answersOf(*this)) {
        object[name] = {{"verdict", nameOfOutcome(answer->outcome)}, {"detail", answer->detail}};
    }
    return object.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

PassReport checkPass(const Translation& before, const std::string& pass, std::span<const PassGoal> goals) {
    Options options = before.options;
    options.passes.push_back(pass);
    options.validateIr = true;
    PassReport report;
    try {
        const Translation after = translate(before.spirv, options);
        const auto fault = std::ranges::find(after.diagnostics, Severity::Error, &Diagnostic::severity);
        if (fault != after.diagnostics.end()) {
            return {.validity = {PassOutcome::Failed, fault->message}};
        }
        report.validity.outcome = PassOutcome::Passed;
        report.goals = judgeGoals(before.ir, after.ir, goals);
        judgeRuns(before, after, report);
    } catch (const Error& error) {
        report.validity = {PassOutcome::Failed, error.what()};
    }
    return report;
}

} // namespace phiscope::workbench
