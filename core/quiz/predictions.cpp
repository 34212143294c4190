#include "core/quiz/predictions.h"

#include "core/base/diagnostic.h"
#include "core/course/phase.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::quiz {

const KindInfo& infoOf(report::Question::Kind kind) {
    return *std::ranges::find(kinds, kind, &KindInfo::kind);
}

report::Question::Kind kindNamed(std::string_view word) {
    std::string known;
    for (const KindInfo& name : kinds) {
        if (name.word == word) {
            return name.kind;
        }
        if (!known.empty()) {
            known += &name == &kinds.back() ? " and " : ", ";
        }
        known += name.word;
    }
    throw Error(fmt::format("there is no question '{}'; there are {}", word, known));
}

Lack lackOf(report::Question::Kind kind, const trace::History& history) {
    const KindInfo& needs = infoOf(kind);
    Lack lack{needs.algorithm, needs.pass};
    if (const trace::Phase* phase = course::studyPhaseOf(history); phase != nullptr && needs.algorithm) {
        const course::Algorithm running = course::topicNamed(phase->name).algorithm;
        const bool isOtherForm = running == course::Algorithm::Minimal || running == course::Algorithm::SemiPruned;
        if (running == needs.algorithm || (isOtherForm && needs.algorithm == course::Algorithm::Pruned)) {
            lack.algorithm.reset();
        }
    }
    if (std::ranges::count(history.phases, needs.pass, &trace::Phase::name) > 0) {
        lack.pass = {};
    }
    return lack;
}

std::vector<std::string> withPass(std::vector<std::string> passes, std::string_view pass) {
    if (!pass.empty() && std::ranges::count(passes, pass) == 0) {
        const bool endsWithDce = !passes.empty() && passes.back() == "dce";
        passes.emplace(endsWithDce ? passes.end() - 1 : passes.end(), pass);
    }
    return passes;
}

Problem problemOf(const report::Prompt& prompt) {
    Problem problem{.form = prompt.isSet ? Problem::Form::Tick : Problem::Form::Pick, .prompt = prompt.text};
    for (const report::Choice& choice : prompt.choices) {
        problem.options.push_back({choice.text, static_cast<bool>(choice.provedAt), choice.why});
    }
    return problem;
}

} // namespace phiscope::quiz
