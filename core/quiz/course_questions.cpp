#include "core/quiz/course_questions.h"

#include "core/course/phase.h"
#include "core/explain/phrase.h"

#include <algorithm>

namespace phiscope::report {
namespace {

Question::Kind questionKindOf(course::Exercise::Kind kind) {
    switch (kind) {
    case course::Exercise::Kind::Frontier: return Question::Kind::Frontier;
    case course::Exercise::Kind::Placement: return Question::Kind::Placement;
    case course::Exercise::Kind::Renaming: return Question::Kind::Renaming;
    case course::Exercise::Kind::Live: return Question::Kind::Live;
    case course::Exercise::Kind::Reaching: return Question::Kind::Reaching;
    }
    return {};
}

Question questionOf(const course::Sitting& sitting, const course::Exercise& exercise) {
    return {questionKindOf(exercise.kind), sitting.stepAt(exercise.askedAt + 1), sitting.stepAt(exercise.askedAt)};
}

text::Ref labelOf(const course::Program& program, course::BlockId block) {
    if (!block || program[block].covers.empty()) {
        return {};
    }
    return (*program.module)[program[block].covers.front()].first;
}

} // namespace

std::optional<Question> nextCourseQuestion(const Translation& translation, trace::StepId after,
                                           std::optional<Question::Kind> only) {
    const trace::History& history = translation.history;
    const trace::Phase* phase = course::studyPhaseOf(history);
    if (phase == nullptr || phase->wasRolledBack) {
        return std::nullopt;
    }
    const ir::Module finished = translation.irAt(phase->first);
    for (const trace::StepId start : history.children(phase->first)) {
        const course::Sitting sitting{course::topicNamed(phase->name), start, history.lastInside(start)};
        // A function that could not be read has only the step that says so.
        const bool wasStudied = history[start].kind == trace::StepKind::Function && sitting.last > sitting.stepAt(1);
        if (!wasStudied || (after && sitting.last <= after)) {
            continue;
        }
        const course::Study study = course::studyOf(sitting, finished, history[start].function());
        for (const course::Exercise& exercise : study.exercises) {
            const Question question = questionOf(sitting, exercise);
            if ((!after || question.subject > after) && (!only || question.kind == only)) {
                return question;
            }
        }
    }
    return std::nullopt;
}

Prompt coursePrompt(const Translation& translation, const spirv::Listing& listing, const Question& question) {
    const spirv::FunctionId function = translation.history.functionOf(question.subject);
    const course::Sitting sitting = course::sittingOf(translation.history, function).value();
    const course::Study study = course::studyOf(sitting, translation.ir, function);
    const course::Exercise& exercise = *std::ranges::find_if(study.exercises, [&](const course::Exercise& each) {
        return sitting.stepAt(each.askedAt) == question.askAt && questionKindOf(each.kind) == question.kind;
    });
    const auto worded = [&](const trace::Words& words) -> text::StyledText {
        Phrase say(translation, listing);
        std::ranges::for_each(words, [&](const trace::Word& word) { say.addWord(word); });
        return say;
    };
    const course::Focus& focus = exercise.focus;
    Prompt prompt{.text = worded(exercise.prompt),
                  .from = labelOf(study.program, focus.from ? focus.from : focus.block),
                  .to = focus.from ? labelOf(study.program, focus.block) : text::Ref(),
                  .isSet = exercise.isSet};
    for (const course::Exercise::Option& option : exercise.options) {
        prompt.choices.push_back({.text = text::StyledText().add(option.text, text::Style::Value),
                                  .ref = option.block ? text::Ref(option.block) : text::Ref(),
                                  .provedAt = option.isRight ? question.subject : trace::StepId(),
                                  .why = worded(option.why)});
    }
    return prompt;
}

} // namespace phiscope::report
