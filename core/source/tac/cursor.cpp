#include "core/source/tac/cursor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace phiscope::source::tac {

const Token& Cursor::peek(std::size_t ahead) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
}

const Token& Cursor::take() {
    const Token& token = peek();
    at_ = std::min(at_ + 1, tokens_.size() - 1);
    return token;
}

bool Cursor::sees(Spellings wanted, std::size_t ahead) const {
    const Token& token = peek(ahead);
    const auto sameLetter = [](unsigned char typed, unsigned char lower) { return std::tolower(typed) == lower; };
    return std::ranges::any_of(wanted, [&](std::string_view each) {
        return token.kind == Token::Kind::Word ? std::ranges::equal(token.text, each, sameLetter) : token.mark == each;
    });
}

bool Cursor::accept(Spellings wanted) {
    const bool isThere = sees(wanted);
    if (isThere) {
        take();
    }
    return isThere;
}

void Cursor::expect(std::string_view mark) {
    if (!accept({mark})) {
        throw expected(fmt::format("'{}'", mark));
    }
}

bool Cursor::endsStatement(std::size_t ahead) const {
    return peek(ahead).kind == Token::Kind::Break || peek(ahead).kind == Token::Kind::End;
}

bool Cursor::touchesNext(std::size_t ahead) const {
    return peek(ahead).text.data() + peek(ahead).text.size() == peek(ahead + 1).text.data();
}

Error Cursor::expected(std::string_view what) const {
    const Token& token = peek();
    if (token.mark == "/*") {
        return error("this comment is never closed with */");
    }
    if (token.mark == "\"") {
        return error("there are no strings in three-address code, only numbers");
    }
    if (token.kind == Token::Kind::End || token.text == "\n") {
        return error(fmt::format("expected {}, but the line ends", what));
    }
    if (static_cast<unsigned char>(token.text.front()) < ' ') {
        return error(fmt::format("expected {}, but found the control character {}", what, int{token.text.front()}));
    }
    return error(fmt::format("expected {}, but found '{}'", what, token.text));
}

} // namespace phiscope::source::tac
