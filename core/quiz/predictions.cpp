#include "core/quiz/predictions.h"

#include "core/base/diagnostic.h"

#include <fmt/format.h>

namespace phiscope::quiz {

report::Question::Kind kindNamed(std::string_view word) {
    std::string known;
    for (const KindName& name : kindNames) {
        if (name.word == word) {
            return name.kind;
        }
        if (!known.empty()) {
            known += &name == &kindNames.back() ? " and " : ", ";
        }
        known += name.word;
    }
    throw Error(fmt::format("there is no question '{}'; there are {}", word, known));
}

Problem problemOf(const report::Prompt& prompt) {
    Problem problem{.prompt = prompt.text};
    for (const report::Choice& choice : prompt.choices) {
        problem.options.push_back({choice.text, static_cast<bool>(choice.provedAt), choice.why});
    }
    return problem;
}

} // namespace phiscope::quiz
