#include "core/quiz/words.h"

#include <cctype>

namespace phiscope::quiz {
namespace {

bool isWordAt(std::string_view text, std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

/// Where the run of marks that starts at `at` is closed. The stars of `a * b * c` and `a*b*c` open nothing.
std::size_t closingOf(std::string_view markdown, std::size_t at, std::string_view marks) {
    const std::size_t inside = at + marks.size();
    const std::size_t end = markdown.find(marks, inside);
    if (end == std::string_view::npos || marks.front() == '`') {
        return end;
    }
    const bool hugsItsText = markdown[inside] != ' ' && markdown[end - 1] != ' ';
    const bool isInsideWord = at > 0 && isWordAt(markdown, at - 1);
    return hugsItsText && !isInsideWord ? end : std::string_view::npos;
}

} // namespace

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    const std::size_t first = text.find_first_not_of(spaces);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(spaces) + 1 - first);
}

text::StyledText fromMarkdown(std::string_view markdown) {
    text::StyledText styled;
    while (!markdown.empty()) {
        const std::size_t at = markdown.find_first_of("`*\\");
        styled.add(markdown.substr(0, at));
        if (at == std::string_view::npos) {
            break;
        }
        const char mark = markdown[at];
        if (mark == '\\') {
            const bool escapes = at + 1 < markdown.size() && std::ispunct(static_cast<unsigned char>(markdown[at + 1]));
            styled.add(markdown.substr(escapes ? at + 1 : at, 1));
            markdown.remove_prefix(escapes ? at + 2 : at + 1);
            continue;
        }
        const std::size_t inside = std::min(markdown.find_first_not_of(mark, at), markdown.size());
        const std::string_view marks = markdown.substr(at, inside - at);
        if (const std::size_t end = closingOf(markdown, at, marks); end != std::string_view::npos) {
            styled.add(markdown.substr(inside, end - inside), mark == '`' ? text::Style::Value : text::Style::Keyword);
            markdown.remove_prefix(end + marks.size());
        } else {
            styled.add(marks);
            markdown.remove_prefix(inside);
        }
    }
    return styled;
}

bool isCode(text::Style style) {
    using enum text::Style;
    return style != Plain && style != Keyword && style != Comment && style != Error;
}

} // namespace phiscope::quiz
