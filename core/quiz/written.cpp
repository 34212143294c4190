#include "core/quiz/written.h"

#include "core/base/diagnostic.h"
#include "core/quiz/words.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <optional>

namespace phiscope::quiz {
namespace {

constexpr std::size_t mostAnswers = 40;

enum class Family : std::uint8_t { Round, Square, Typed };

struct Marker {
    std::string_view text;
    Family family;
    bool isRight;
};

constexpr std::array<Marker, 10> markers{{{"( )", Family::Round, false},
                                          {"()", Family::Round, false},
                                          {"(x)", Family::Round, true},
                                          {"(X)", Family::Round, true},
                                          {"[ ]", Family::Square, false},
                                          {"[]", Family::Square, false},
                                          {"[x]", Family::Square, true},
                                          {"[X]", Family::Square, true},
                                          {"=", Family::Typed, true},
                                          {"!=", Family::Typed, false}}};

/// An answer as it was written.
struct Item {
    Marker marker;
    std::string text;
    std::string reason;
    std::uint32_t line = 0;

    /// A `!=` with nothing after it stands for every answer that is not listed.
    bool isCatchAll() const { return marker.family == Family::Typed && !marker.isRight && text.empty(); }
};

std::size_t indentOf(std::string_view line) {
    std::size_t columns = 0;
    for (const char each : line.substr(0, line.find_first_not_of(" \t"))) {
        columns += each == '\t' ? 4 : 1;
    }
    return columns;
}

std::optional<Item> itemIn(std::string_view line, std::uint32_t number) {
    line = trimmed(line);
    if (line.starts_with("- ") || line.starts_with("* ")) {
        line = trimmed(line.substr(2));
    }
    for (const Marker& marker : markers) {
        if (line.starts_with(marker.text)) {
            return Item{marker, std::string(trimmed(line.substr(marker.text.size()))), {}, number};
        }
    }
    return std::nullopt;
}

void appendLine(std::string& paragraph, std::string_view line) {
    paragraph.append(paragraph.empty() ? "" : " ").append(trimmed(line));
}

/// The parts of a question, before anything is asked of them.
struct Draft {
    std::string prompt;
    std::string code;
    std::vector<Item> items;
};

Draft draftOf(std::span<const std::string> lines, std::uint32_t number) {
    Draft draft;
    std::optional<std::size_t> margin;
    std::size_t indentOfItems = 0;
    for (const std::string& line : lines) {
        ++number;
        if (trimmed(line).empty()) {
            continue;
        }
        const std::size_t indent = indentOf(line);
        margin = margin.value_or(indent);
        std::optional<Item> item = itemIn(line, number);
        // A reason may start with what looks like a marker.
        if (item && (draft.items.empty() || indent < indentOfItems + 2)) {
            indentOfItems = indent;
            draft.items.push_back(std::move(*item));
        } else if (draft.items.empty() && indent >= *margin + 4) {
            draft.code.append(indent - *margin - 4, ' ').append(trimmed(line)).append("\n");
        } else if (draft.items.empty()) {
            appendLine(draft.prompt, line);
        } else if (indent > indentOfItems) {
            appendLine(draft.items.back().reason, line);
        } else {
            throw Error("this line is neither an answer nor a reason: an answer starts with ( ), (x), [ ], [x], = or "
                        "!=, and its reason is indented under it",
                        number);
        }
    }
    return draft;
}

void checkItem(const Item& item, std::span<const Item> earlier) {
    if (!earlier.empty() && item.marker.family != earlier.front().marker.family) {
        throw Error("a question has answers of one kind: ( ) to pick one, [ ] to tick several, or = to type one",
                    item.line);
    }
    if (item.text.empty() && !item.isCatchAll()) {
        throw Error(fmt::format("the answer is missing after {}", item.marker.text), item.line);
    }
    if (!item.marker.isRight && item.reason.empty()) {
        throw Error("this wrong answer has no reason: say why it is wrong on an indented line under it", item.line);
    }
    if (const auto twin = std::ranges::find(earlier, item.text, &Item::text); twin != earlier.end()) {
        throw Error(fmt::format("this answer is on line {} already", twin->line), item.line);
    }
    if (item.marker.family == Family::Round && item.marker.isRight &&
        std::ranges::any_of(earlier, [](const Item& each) { return each.marker.isRight; })) {
        throw Error("only one ( ) can be right; write [ ] and [x] where several are", item.line);
    }
    if (item.marker.family == Family::Typed && item.text.starts_with('{') != item.text.ends_with('}')) {
        throw Error("a set needs both of its braces", item.line);
    }
}

/// A typed answer is compared letter by letter, so no mark in it is markup but a backtick.
text::StyledText typedText(std::string text) {
    std::erase(text, '`');
    return text::StyledText().add(trimmed(text), text::Style::Value);
}

/// Numbers and words may stand side by side, as in `= 2` and `= two`, and are then all compared as words.
Problem::Form formOf(std::span<const Item> items) {
    using enum Problem::Form;
    if (items.front().marker.family != Family::Typed) {
        return items.front().marker.family == Family::Round ? Pick : Tick;
    }
    const auto formOfItem = [](const Item& item) { return formOfTyped(typedText(item.text).text()); };
    Problem::Form form = formOfItem(*std::ranges::find_if(items, [](const Item& item) { return item.marker.isRight; }));
    for (const Item& item : items) {
        const bool isMember = form == Set && !item.marker.isRight;
        if (item.isCatchAll() || isMember || formOfItem(item) == form) {
            continue;
        }
        if (form == Set || formOfItem(item) == Set) {
            throw Error("either every right answer is a set in braces, or no answer is", item.line);
        }
        form = Word;
    }
    return form;
}

} // namespace

Problem readProblem(std::span<const std::string> lines, std::uint32_t fenceLine) {
    const auto [prompt, code, items] = draftOf(lines, fenceLine);
    if (prompt.empty()) {
        throw Error("this question asks nothing: write it out above its answers", fenceLine);
    }
    if (items.empty()) {
        throw Error("this question has no answers: start each with ( ), (x), [ ], [x], = or !=", fenceLine);
    }
    if (items.size() > mostAnswers) {
        throw Error(fmt::format("a question has at most {} answers", mostAnswers), items[mostAnswers].line);
    }
    for (std::size_t at = 0; at < items.size(); ++at) {
        checkItem(items[at], std::span(items).first(at));
    }
    if (std::ranges::none_of(items, [](const Item& item) { return item.marker.isRight; })) {
        throw Error("no answer is marked as right, with (x), [x] or =", items.front().line);
    }
    Problem problem{.form = formOf(items), .prompt = fromMarkdown(prompt), .code = code};
    if (!problem.isTyped() && items.size() == 1) {
        throw Error("one choice leaves nothing to choose: add a wrong one", items.front().line);
    }
    for (const Item& item : items) {
        if (item.isCatchAll()) {
            problem.otherwise = fromMarkdown(item.reason);
        } else {
            problem.options.push_back({problem.isTyped() ? typedText(item.text) : fromMarkdown(item.text),
                                       item.marker.isRight, fromMarkdown(item.reason)});
        }
    }
    for (const Item& item : items) {
        if (problem.isTyped() && !item.marker.isRight &&
            judge(problem, {.typed = typedText(item.text).text()}).kind == Verdict::Kind::Right &&
            (problem.form != Problem::Form::Set || item.text.starts_with('{'))) {
            throw Error("this wrong answer is the same as a right one", item.line);
        }
    }
    return problem;
}

} // namespace phiscope::quiz
