#pragma once

#include "core/base/diagnostic.h"
#include "core/source/tac/lexer.h"

#include <initializer_list>
#include <string>

namespace phiscope::source::tac {

/// The parser's place among the tokens. Words are matched in either case.
class Cursor {
public:
    using Spellings = std::initializer_list<std::string_view>;

    explicit Cursor(std::string_view text) : tokens_(tokenize(text)) {}

    /// The `End` stays for ever.
    const Token& peek(std::size_t ahead = 0) const;
    const Token& take();
    /// Whether a token is one of these marks or words.
    bool sees(Spellings wanted, std::size_t ahead = 0) const;
    bool accept(Spellings wanted);
    void expect(std::string_view mark);
    bool endsStatement(std::size_t ahead = 0) const;
    /// Whether the token and the next have no space between them.
    bool touchesNext(std::size_t ahead = 0) const;

    Error error(const std::string& message) const { return Error(message, peek().line); }
    /// Says what was wanted, and what stands there.
    Error expected(std::string_view what) const;

private:
    std::vector<Token> tokens_;
    std::size_t at_ = 0;
};

} // namespace phiscope::source::tac
