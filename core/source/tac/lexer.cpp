#include "core/source/tac/lexer.h"

#include <algorithm>
#include <cctype>

namespace phiscope::source::tac {
namespace {

struct Spelling {
    std::string_view typed;
    std::string_view mark;
};

/// A longer one stands before any that it starts with. `<-` is not here, since `a<-1` is a comparison.
constexpr Spelling spellings[] = {
    {"<<=", "<<="}, {">>=", ">>="}, {"...", "..."}, {". . .", "..."}, {"···", "..."}, {"· · ·", "..."}, {"…", "..."},
    {"⋯", "..."},   {":=", ":="},   {"==", "=="},   {"!=", "!="},     {"<>", "!="},   {"<=", "<="},     {">=", ">="},
    {"<<", "<<"},   {">>", ">>"},   {"&&", "&&"},   {"||", "||"},     {"->", "->"},   {"+=", "+="},     {"-=", "-="},
    {"*=", "*="},   {"/=", "/="},   {"%=", "%="},   {"&=", "&="},     {"|=", "|="},   {"^=", "^="},     {"**", "**"},
    {"←", ":="},    {"⟵", ":="},    {"⇐", ":="},    {"≔", ":="},      {"→", "->"},    {"⟶", "->"},      {"≤", "<="},
    {"⩽", "<="},    {"≥", ">="},    {"⩾", ">="},    {"≠", "!="},      {"−", "-"},     {"–", "-"},       {"×", "*"},
    {"·", "*"},     {"⋅", "*"},     {"∗", "*"},     {"÷", "/"},       {"∧", "&&"},    {"∨", "||"},      {"¬", "!"},
    {"“", "\""},    {"”", "\""},
};

/// With the no-break, thin and zero-width spaces and the byte order mark, which come along from typeset pages.
constexpr std::string_view blanks[] = {" ",      "\t",     "\r",     "\f",     "\v",     "\u00A0",
                                       "\u2002", "\u2003", "\u2009", "\u200B", "\u202F", "\uFEFF"};

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

const Spelling* spellingAt(std::string_view rest) {
    const auto* found = std::ranges::find_if(spellings, [&](const Spelling& s) { return rest.starts_with(s.typed); });
    return found != std::end(spellings) ? found : nullptr;
}

std::size_t blankLength(std::string_view rest) {
    const auto* found = std::ranges::find_if(blanks, [&](std::string_view blank) { return rest.starts_with(blank); });
    return found != std::end(blanks) ? found->size() : 0;
}

/// Whatever is not ASCII, and no mark or blank, is a letter.
bool startsWithLetter(std::string_view rest) {
    const auto first = static_cast<unsigned char>(rest.front());
    if (first >= 0x80) {
        return spellingAt(rest) == nullptr && blankLength(rest) == 0;
    }
    return std::isalpha(first) != 0 || first == '_' || first == '$';
}

std::size_t wordLength(std::string_view rest) {
    std::size_t length = 1;
    while (length < rest.size() &&
           (startsWithLetter(rest.substr(length)) || isDigit(rest[length]) || rest[length] == '\'')) {
        ++length;
    }
    return length;
}

/// It takes in the letters that follow, so that `12ab` is one bad number.
std::size_t numberLength(std::string_view rest) {
    const bool isHex = rest.starts_with("0x") || rest.starts_with("0X");
    std::size_t length = 1;
    for (; length < rest.size(); ++length) {
        const char letter = rest[length];
        const bool followsExponent = !isHex && (rest[length - 1] == 'e' || rest[length - 1] == 'E');
        const bool isSign = followsExponent && (letter == '-' || letter == '+');
        if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && letter != '.' && letter != '_' && !isSign) {
            break;
        }
    }
    return length;
}

Token tokenAt(std::string_view rest, std::uint32_t line) {
    using enum Token::Kind;
    if (rest.front() == '\n' || rest.front() == ';') {
        return {Break, rest.substr(0, 1), {}, line};
    }
    const bool dotLeads = rest.front() == '.' && rest.size() > 1;
    if (isDigit(rest.front()) || (dotLeads && isDigit(rest[1]))) {
        return {Number, rest.substr(0, numberLength(rest)), {}, line};
    }
    // Assemblers call their labels `.L1`.
    if (startsWithLetter(rest) || (dotLeads && startsWithLetter(rest.substr(1)))) {
        return {Word, rest.substr(0, wordLength(rest)), {}, line};
    }
    if (const Spelling* spelling = spellingAt(rest)) {
        return {Mark, rest.substr(0, spelling->typed.size()), spelling->mark, line};
    }
    return {Mark, rest.substr(0, 1), rest.substr(0, 1), line};
}

} // namespace

std::vector<Token> tokenize(std::string_view text) {
    std::vector<Token> tokens;
    std::uint32_t line = 1;
    while (!text.empty()) {
        std::size_t length = blankLength(text);
        if (text.starts_with('#') || text.starts_with("//")) {
            length = std::min(text.find('\n'), text.size());
        } else if (text.starts_with("/*")) {
            const std::size_t end = text.find("*/", 2);
            if (end == std::string_view::npos) {
                tokens.push_back({Token::Kind::Mark, text.substr(0, 2), "/*", line});
                break;
            }
            length = end + 2;
            if (text.substr(0, length).find('\n') != std::string_view::npos) {
                tokens.push_back({Token::Kind::Break, "\n", {}, line});
            }
        } else if (length == 0) {
            length = tokens.emplace_back(tokenAt(text, line)).text.size();
        }
        line += static_cast<std::uint32_t>(std::ranges::count(text.substr(0, length), '\n'));
        text.remove_prefix(length);
    }
    tokens.push_back({Token::Kind::End, {}, {}, tokens.empty() ? 1 : tokens.back().line});
    return tokens;
}

} // namespace phiscope::source::tac
