#pragma once

#include "core/text/styled_text.h"
#include "core/translation.h"

#include <optional>

// Predict mode: questions whose answers are the steps that come next.

namespace phiscope::spirv {
class Listing;
}

namespace phiscope::report {

struct Question {
    enum class Kind : std::uint8_t {
        /// What kind of branch is this?
        Branch,
        /// Which block gets a phi for this read?
        PhiBlock,
        /// Which value arrives on this edge?
        Source,
        // These need an algorithm of the course among the translation's tools.
        /// Which blocks are in this block's dominance frontier?
        Frontier,
        /// Which blocks get a phi for this variable?
        Placement,
        /// Which version does this use read?
        Renaming,
        /// What is live at the start of this block?
        Live,
        /// Which definitions reach the start of this block?
        Reaching,
        /// What does this value drop to? It needs the pass `sccp`.
        Lattice,
    };

    Kind kind = Kind::Branch;
    /// The step that it is about.
    trace::StepId subject;
    /// The last step that gives nothing away.
    trace::StepId askAt;
};

/// The first that is about a step after `after`, or with none the first of all. Needs history.
std::optional<Question> nextQuestion(const Translation& translation, trace::StepId after,
                                     std::optional<Question::Kind> only = {});

struct Choice {
    text::StyledText text;
    /// Selecting this in any view makes the choice. None for a kind of branch.
    text::Ref ref;
    /// The step that shows it to be right. None for a wrong one.
    trace::StepId provedAt;
    /// For a wrong one, what is true of it that rules it out. For a member of a set, why it belongs.
    text::StyledText why;
};

struct Prompt {
    text::StyledText text;
    /// At least one is right.
    std::vector<Choice> choices;
    /// The ends of the edge that it asks about, or with no `to` the block where it starts.
    text::Ref from;
    text::Ref to;
    /// The answer is all the right choices together, and not any one of them.
    bool isSet = false;
};

/// The translation must be at `question.askAt`.
Prompt promptFor(const Translation& translation, const spirv::Listing& listing, const Question& question);

/// Why a choice is right, from the steps that prove it. The translation must be at `choice.provedAt`.
text::StyledText explain(const Translation& translation, const spirv::Listing& listing, const Question& question,
                         const Choice& choice);

} // namespace phiscope::report
