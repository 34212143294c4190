#include "core/quiz/problem.h"

#include "core/quiz/words.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>

namespace phiscope::quiz {
namespace {

using Form = Problem::Form;
using Outcome = Verdict::Kind;

text::StyledText remark(std::string_view words) {
    return text::StyledText().add(words);
}

std::optional<double> numberIn(std::string_view text) {
    text = trimmed(text);
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool isWhole = error == std::errc() && end == text.data() + text.size() && std::isfinite(number);
    return isWhole ? std::optional(number) : std::nullopt;
}

struct Interval {
    double middle = 0;
    double radius = 0;

    /// The slack takes in the ends, which decimal fractions miss by a rounding.
    bool holds(double number) const { return std::abs(number - middle) <= radius * (1 + 1e-9); }
};

std::optional<Interval> intervalIn(std::string_view text) {
    std::optional<double> radius = 0;
    for (const std::string_view sign : {"+-", "±"}) {
        if (const std::size_t at = text.find(sign); at != std::string_view::npos) {
            radius = numberIn(text.substr(at + sign.size()));
            text = text.substr(0, at);
        }
    }
    const std::optional<double> middle = numberIn(text);
    return middle && radius && *radius >= 0 ? std::optional(Interval{*middle, *radius}) : std::nullopt;
}

/// Capitals and spaces make no difference, so `X+1` is `x + 1`.
std::string folded(std::string_view word) {
    std::string letters;
    for (const unsigned char each : word) {
        if (std::isspace(each) == 0) {
            letters += static_cast<char>(std::tolower(each));
        }
    }
    return letters;
}

bool hasBraces(std::string_view text) {
    return text.starts_with('{') && text.ends_with('}');
}

std::vector<std::string_view> membersIn(std::string_view text, std::string_view separators) {
    text = trimmed(text);
    if (hasBraces(text)) {
        text = text.substr(1, text.size() - 2);
    } else if (folded(text) == "none" || text == "∅") {
        return {};
    }
    std::vector<std::string_view> members;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
        if (const std::string_view member = trimmed(text.substr(start, end - start)); !member.empty()) {
            members.push_back(member);
        }
        start = end + 1;
    }
    return members;
}

bool hasMember(const std::vector<std::string_view>& members, std::string_view wanted) {
    return std::ranges::count(members, folded(wanted), folded) > 0;
}

bool hasAll(const std::vector<std::string_view>& members, const std::vector<std::string_view>& wanted) {
    return std::ranges::all_of(wanted, [&](std::string_view member) { return hasMember(members, member); });
}

/// Spaces part the members too, unless one of the teacher's has a space in it.
std::string_view separatorsFor(const Problem& problem) {
    const auto hasSpace = [](std::string_view member) { return member.find(' ') != std::string_view::npos; };
    const bool needsCommas = std::ranges::any_of(problem.options, [&](const Option& option) {
        const std::string& set = option.text.text();
        return set.find(',') != std::string::npos && std::ranges::any_of(membersIn(set, ","), hasSpace);
    });
    return needsCommas ? "," : ", \t";
}

Verdict verdictOf(const Option& option) {
    return {option.isRight ? Outcome::Right : Outcome::Wrong, option.why};
}

/// A right option goes before a wrong one, whose interval may lie around it.
template <typename Matches>
const Option* foreseen(const Problem& problem, const Matches& matches) {
    const Option* found = nullptr;
    for (const Option& option : problem.options) {
        if (matches(option.text.text()) && (found == nullptr || (option.isRight && !found->isRight))) {
            found = &option;
        }
    }
    return found;
}

Verdict judgeTicks(const Problem& problem, const Answer& answer) {
    for (const std::size_t at : answer.chosen) {
        if (const Option& option = problem.options[at]; !option.isRight) {
            return {Outcome::Wrong, text::StyledText(option.text).add(" does not belong. ").add(option.why)};
        }
    }
    text::StyledText reasons;
    for (std::size_t at = 0; at < problem.options.size(); ++at) {
        const Option& option = problem.options[at];
        if (option.isRight && std::ranges::count(answer.chosen, at) == 0) {
            // With no reason to give, naming it would only hand it over.
            return {Outcome::Wrong, option.why.empty()
                                        ? remark("Something is missing.")
                                        : text::StyledText(option.text).add(" is missing. ").add(option.why)};
        }
        if (option.isRight && !option.why.empty()) {
            reasons.add(reasons.empty() ? "" : " ").add(option.why);
        }
    }
    return {Outcome::Right, reasons};
}

Verdict judgeNumber(const Problem& problem, std::string_view typed) {
    const std::optional<double> number = numberIn(typed);
    if (!number) {
        return {Outcome::Unreadable, remark("The answer is a number, such as 3 or 0.25.")};
    }
    const Option* option = foreseen(problem, [&](std::string_view text) {
        const std::optional<Interval> interval = intervalIn(text);
        return interval && interval->holds(*number);
    });
    return option != nullptr ? verdictOf(*option) : Verdict{Outcome::Wrong, problem.otherwise};
}

Verdict judgeWord(const Problem& problem, std::string_view typed) {
    const Option* option = foreseen(problem, [&](std::string_view text) { return folded(text) == folded(typed); });
    return option != nullptr ? verdictOf(*option) : Verdict{Outcome::Wrong, problem.otherwise};
}

Verdict judgeSet(const Problem& problem, std::string_view typed) {
    const std::string_view separators = separatorsFor(problem);
    const std::vector<std::string_view> given = membersIn(typed, separators);
    if (const Option* option = foreseen(problem, [&](std::string_view text) {
            const std::vector<std::string_view> members = membersIn(text, separators);
            return hasBraces(text) && hasAll(members, given) && hasAll(given, members);
        })) {
        return verdictOf(*option);
    }
    for (const std::string_view member : given) {
        if (std::ranges::none_of(problem.options, [&](const Option& option) {
                return option.isRight && hasMember(membersIn(option.text.text(), separators), member);
            })) {
            const Option* known =
                foreseen(problem, [&](std::string_view text) { return folded(text) == folded(member); });
            text::StyledText why;
            why.add(member, text::Style::Value).add(" does not belong. ");
            return {Outcome::Wrong, why.add(known != nullptr ? known->why : problem.otherwise)};
        }
    }
    const bool isPart = std::ranges::any_of(problem.options, [&](const Option& option) {
        return option.isRight && hasAll(membersIn(option.text.text(), separators), given);
    });
    return {Outcome::Wrong,
            remark(isPart ? "Something is missing. " : "These do not go together. ").add(problem.otherwise)};
}

} // namespace

Verdict judge(const Problem& problem, const Answer& answer) {
    const std::string_view typed = trimmed(answer.typed);
    if (problem.isTyped() && typed.empty()) {
        return {Outcome::Unreadable,
                remark(problem.form == Form::Set ? "Type the members, or {} if there are none." : "Type an answer.")};
    }
    switch (problem.form) {
    case Form::Pick: return verdictOf(problem.options.at(answer.chosen.at(0)));
    case Form::Tick: return judgeTicks(problem, answer);
    case Form::Number: return judgeNumber(problem, typed);
    case Form::Word: return judgeWord(problem, typed);
    case Form::Set: return judgeSet(problem, typed);
    }
    return {};
}

Answer rightAnswerTo(const Problem& problem) {
    Answer answer;
    for (std::size_t at = 0; at < problem.options.size(); ++at) {
        if (problem.options[at].isRight && (answer.chosen.empty() || problem.form == Form::Tick)) {
            answer.chosen.push_back(at);
        }
    }
    if (!problem.isTyped()) {
        return answer;
    }
    const std::string_view written = problem.options.at(answer.chosen.at(0)).text.text();
    const std::size_t end =
        problem.form == Form::Number ? std::min(written.find("+-"), written.find("±")) : written.size();
    return {.typed = std::string(trimmed(written.substr(0, end)))};
}

std::string spell(const Problem& problem, const Answer& answer) {
    if (problem.isTyped()) {
        return std::string(trimmed(answer.typed));
    }
    std::string spelt;
    for (const std::size_t at : answer.chosen) {
        spelt += (spelt.empty() ? "" : ", ") + problem.options[at].text.text();
    }
    return problem.form == Form::Tick ? "{" + spelt + "}" : spelt;
}

Form formOfTyped(std::string_view answer) {
    if (hasBraces(answer)) {
        return Form::Set;
    }
    return intervalIn(answer) ? Form::Number : Form::Word;
}

} // namespace phiscope::quiz
