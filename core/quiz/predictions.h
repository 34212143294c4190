#pragma once

#include "core/quiz/problem.h"
#include "core/quiz/question.h"

#include <array>

// What Predict and the lessons need to know of the questions that a translation yields.

namespace phiscope::quiz {

struct KindName {
    report::Question::Kind kind;
    /// As a lesson's `predict` takes it.
    std::string_view word;
    std::string_view title;
};

inline constexpr std::array<KindName, 3> kindNames{{
    {report::Question::Kind::Branch, "branch", "Kinds of branch"},
    {report::Question::Kind::PhiBlock, "block", "Blocks with a phi"},
    {report::Question::Kind::Source, "value", "Values on an edge"},
}};

/// Throws Error, with the words that there are.
report::Question::Kind kindNamed(std::string_view word);

/// Its options are the prompt's choices, in their order.
Problem problemOf(const report::Prompt& prompt);

} // namespace phiscope::quiz
