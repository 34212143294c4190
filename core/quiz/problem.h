#pragma once

#include "core/text/styled_text.h"

// A question as a student meets it, whether a teacher wrote it or it was worked out from a translation.

namespace phiscope::quiz {

/// A choice on offer, or a typed answer that the teacher foresaw.
struct Option {
    text::StyledText text;
    bool isRight = false;
    /// Why it is right, or why it is not.
    text::StyledText why;
};

struct Problem {
    enum class Form : std::uint8_t {
        /// Any one right option will do.
        Pick,
        /// All the right options must be ticked, and no other.
        Tick,
        Number,
        Word,
        /// Typed, in any order. A wrong option with no braces is one member that does not belong.
        Set,
    };

    Form form = Form::Pick;
    text::StyledText prompt;
    /// Lines that go under the prompt as they are.
    std::string code;
    std::vector<Option> options;
    /// For a typed answer that no option foresaw.
    text::StyledText otherwise;

    bool isTyped() const { return form != Form::Pick && form != Form::Tick; }
};

struct Answer {
    /// Into the options, in rising order.
    std::vector<std::size_t> chosen;
    std::string typed;

    bool operator==(const Answer&) const = default;
};

struct Verdict {
    enum class Kind : std::uint8_t {
        Right,
        Wrong,
        /// It is no answer of the kind that was asked for, so it does not count as a try.
        Unreadable,
    };

    Kind kind = Kind::Wrong;
    /// Of a wrong set, it tells of one member only.
    text::StyledText why;
};

Verdict judge(const Problem& problem, const Answer& answer);
Answer rightAnswerTo(const Problem& problem);
/// As it is written in the results and in a key.
std::string spell(const Problem& problem, const Answer& answer);

/// The form of a question whose typed answer a teacher gives as `3`, `0.5 +- 0.1`, `header` or `{b1, b2}`.
Problem::Form formOfTyped(std::string_view answer);

} // namespace phiscope::quiz
