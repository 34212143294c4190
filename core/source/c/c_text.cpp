#include "core/source/c/c_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace phiscope::source::c {
namespace {

constexpr std::string_view longMarks[] = {"<<=", ">>=", "++", "--", "->", "<<", ">>", "<=", ">=", "==", "!=",
                                          "&&",  "||",  "^^", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

std::size_t quotedLength(std::string_view rest) {
    std::size_t at = 1;
    while (at < rest.size() && rest[at] != rest.front() && rest[at] != '\n') {
        at += rest.substr(at).starts_with("\\\n") || rest[at] != '\\' ? 1 : 2;
    }
    return at < rest.size() && rest[at] == rest.front() ? at + 1 : std::min(at, rest.size());
}

std::size_t tokenLength(std::string_view rest) {
    if (rest.front() == '"' || rest.front() == '\'') {
        return quotedLength(rest);
    }
    const bool isNumber = isDigit(rest.front()) || (rest.front() == '.' && rest.size() > 1 && isDigit(rest[1]));
    if (!isNumber && !isWord(rest)) {
        const auto* mark =
            std::ranges::find_if(longMarks, [&](std::string_view each) { return rest.starts_with(each); });
        return mark != std::end(longMarks) ? mark->size() : 1;
    }
    const bool isDecimal = isNumber && !rest.starts_with("0x") && !rest.starts_with("0X");
    std::size_t length = 1;
    for (; length < rest.size(); ++length) {
        const bool isSign =
            (rest[length] == '+' || rest[length] == '-') && (rest[length - 1] == 'e' || rest[length - 1] == 'E');
        if (!isWord(rest.substr(length)) && !(isDecimal && (rest[length] == '.' || isSign))) {
            break;
        }
    }
    return length;
}

/// Of a comment, or of a space other than the end of a line.
std::size_t gapLength(std::string_view rest) {
    if (rest.starts_with("//")) {
        return std::min(rest.find('\n'), rest.size());
    }
    if (rest.starts_with("/*")) {
        return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    }
    if (rest.starts_with("\\\n")) {
        return 2;
    }
    return rest.front() != '\n' && std::isspace(static_cast<unsigned char>(rest.front())) != 0 ? 1 : 0;
}

} // namespace

Text::Text(std::string_view text, Scope scope) : text_(text) {
    constexpr std::string_view openings = "([{";
    constexpr std::string_view closings = ")]}";
    std::vector<std::size_t> open;
    bool inDirective = false;
    bool inMacro = false;
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t gap = gapLength(rest);
        const std::string_view token = rest.substr(0, gap != 0 ? gap : tokenLength(rest));
        rest.remove_prefix(token.size());
        if (gap != 0) {
            continue;
        }
        if (token == "\n" || (token == "#" && !inDirective)) {
            inDirective = token == "#";
            inMacro = false;
            continue;
        }
        if (inDirective && !inMacro) {
            inMacro = token == "define" && scope == Scope::CodeAndMacros;
            continue;
        }
        const std::size_t at = tokens_.size();
        tokens_.push_back(token);
        partners_.push_back(at);
        if (!inDirective && openings.find(token) != std::string_view::npos) {
            open.push_back(at);
        } else if (const std::size_t kind = closings.find(token); !inDirective && kind != std::string_view::npos) {
            if (open.empty()) {
                throw errorAt(at, fmt::format("this '{}' closes nothing", token));
            }
            if (tokens_[open.back()].front() != openings[kind]) {
                throw errorAt(open.back(), fmt::format("this '{}' is not closed before the '{}' on line {}",
                                                       tokens_[open.back()], token, lineOf(at)));
            }
            std::swap(partners_[at], partners_[open.back()]);
            open.pop_back();
        }
    }
    if (!open.empty()) {
        throw errorAt(open.back(), fmt::format("this '{}' is never closed", tokens_[open.back()]));
    }
    changes_.resize(tokens_.size());
}

bool Text::is(std::size_t at, std::initializer_list<std::string_view> wanted) const {
    return std::ranges::find(wanted, (*this)[at]) != wanted.end();
}

bool Text::isName(std::size_t at) const {
    return isWord((*this)[at]) && !isDigit((*this)[at].front()) &&
           !is(at, {"if", "else", "for", "while", "do", "switch", "case", "default", "return"});
}

bool Text::endsOperand(std::size_t at) const {
    if (is(at, {")"})) {
        const std::size_t opening = partnerOf(at);
        const bool isCast = opening + 2 == at && isScalarType((*this)[at - 1]) && !isName(opening - 1);
        return !isCast && !is(opening - 1, {"if", "for", "while", "switch"});
    }
    const std::string_view token = (*this)[at];
    const bool isNumber = !token.empty() && (isDigit(token.front()) || (token.front() == '.' && token.size() > 1));
    return isName(at) || isNumber || is(at, {"]", "++", "--"});
}

std::vector<Text::Range> Text::listIn(std::size_t opening) const {
    std::vector<Range> items;
    const std::size_t closing = partnerOf(opening);
    std::size_t first = opening + 1;
    for (std::size_t at = first; at < closing; at = std::max(at, partnerOf(at)) + 1) {
        if (is(at, {","})) {
            items.push_back({first, at});
            first = at + 1;
        }
    }
    if (first < closing) {
        items.push_back({first, closing});
    }
    return items;
}

void Text::replace(std::size_t at, std::string fresh) {
    changes_[at].fresh = std::move(fresh);
}

void Text::replace(Range range, std::string fresh) {
    for (std::size_t at = range.first; at < range.end; ++at) {
        replace(at, std::exchange(fresh, ""));
    }
}

void Text::wrap(Range range, std::string_view function) {
    if (range.first < range.end) {
        changes_[range.first].opened.emplace_back(range.end, function);
        ++changes_[range.end - 1].closed;
    }
}

std::string Text::changed() const {
    std::vector<Replacement> replacements;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
        Change change = changes_[at];
        if (!change.fresh && change.opened.empty() && change.closed == 0) {
            continue;
        }
        // Of two that end together, the earlier is the outer.
        std::ranges::stable_sort(change.opened, std::greater(), [](const auto& each) { return each.first; });
        std::string fresh;
        for (const auto& [end, function] : change.opened) {
            fresh += fmt::format(" {}(", function);
        }
        fresh += change.fresh.value_or(std::string(tokens_[at])) + std::string(change.closed, ')');
        replacements.push_back({tokens_[at], std::move(fresh)});
    }
    return withReplacements(text_, std::move(replacements));
}

bool isScalarType(std::string_view word) {
    constexpr std::string_view types[] = {"bool", "int", "uint", "int64_t", "uint64_t", "float", "double"};
    return std::ranges::find(types, word) != std::end(types);
}

} // namespace phiscope::source::c
