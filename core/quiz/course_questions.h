#pragma once

#include "core/quiz/question.h"

// The questions that the steps of a textbook algorithm bring with them.

namespace phiscope::report {

/// As `nextQuestion`. There is none unless an algorithm ran as a phase.
std::optional<Question> nextCourseQuestion(const Translation& translation, trace::StepId after,
                                           std::optional<Question::Kind> only);

Prompt coursePrompt(const Translation& translation, const spirv::Listing& listing, const Question& question);

} // namespace phiscope::report
