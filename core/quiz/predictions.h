#pragma once

#include "core/course/algorithm.h"
#include "core/quiz/problem.h"
#include "core/quiz/question.h"

#include <array>

// What Predict and the lessons need to know of the questions that a translation yields.

namespace phiscope::quiz {

struct KindInfo {
    report::Question::Kind kind;
    /// As a lesson's `predict` takes it.
    std::string_view word;
    std::string_view title;
    /// The one to run for such questions if none that asks them runs already.
    std::optional<course::Algorithm> algorithm;
    /// The pass that they need, if they need one.
    std::string_view pass;
};

inline constexpr auto kinds = std::to_array<KindInfo>({
    {report::Question::Kind::Branch, "branch", "Kinds of branch"},
    {report::Question::Kind::PhiBlock, "block", "Blocks with a phi", {}, "promote"},
    {report::Question::Kind::Source, "value", "Values on an edge", {}, "promote"},
    {report::Question::Kind::Frontier, "frontier", "Dominance frontiers", course::Algorithm::Pruned},
    {report::Question::Kind::Placement, "placement", "Placing phis", course::Algorithm::Pruned},
    {report::Question::Kind::Renaming, "renaming", "Renaming", course::Algorithm::Pruned},
    {report::Question::Kind::Live, "live", "Live sets", course::Algorithm::Liveness},
    {report::Question::Kind::Reaching, "reaching", "Reaching definitions", course::Algorithm::Reaching},
    {report::Question::Kind::Lattice, "lattice", "Lattice values", {}, "sccp"},
});

const KindInfo& infoOf(report::Question::Kind kind);

/// Throws Error, with the words that there are.
report::Question::Kind kindNamed(std::string_view word);

/// What has to be run for a translation to have questions of a kind. Either part may be empty.
struct Lack {
    std::optional<course::Algorithm> algorithm;
    std::string_view pass;
};
Lack lackOf(report::Question::Kind kind, const trace::History& history);

/// `passes` with one more, in front of a closing `dce`.
std::vector<std::string> withPass(std::vector<std::string> passes, std::string_view pass);

/// Its options are the prompt's choices, in their order.
Problem problemOf(const report::Prompt& prompt);

} // namespace phiscope::quiz
