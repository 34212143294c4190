#pragma once

#include "core/base/diagnostic.h"
#include "core/source/tokens.h"

namespace phiscope::source::c {

/// C as tokens, with changes that keep every line's number.
class Text {
public:
    enum class Scope : std::uint8_t {
        Code,
        /// What follows each `#define` too, whose brackets need not match.
        CodeAndMacros,
    };

    /// The text must outlive it. Throws Error for a bracket that has no partner.
    explicit Text(std::string_view text, Scope scope = Scope::Code);

    std::size_t size() const { return tokens_.size(); }
    /// As it was before any change. Empty out of range, so also before the first.
    std::string_view operator[](std::size_t at) const { return at < tokens_.size() ? tokens_[at] : ""; }
    bool is(std::size_t at, std::initializer_list<std::string_view> wanted) const;
    bool isName(std::size_t at) const;
    /// Whether an operand can end there, so that a `*` or `&` behind it has two.
    bool endsOperand(std::size_t at) const;
    /// Of a bracket in code; otherwise the token itself.
    std::size_t partnerOf(std::size_t at) const { return at < partners_.size() ? partners_[at] : at; }
    std::uint32_t lineOf(std::size_t at) const { return lineNumberOf(tokens_[at], text_); }
    Error errorAt(std::size_t at, const std::string& message) const { return Error(message, lineOf(at)); }

    /// The tokens from `first` up to `end`.
    struct Range {
        std::size_t first = 0;
        std::size_t end = 0;
    };

    /// What the commas part between a bracket and its partner.
    std::vector<Range> listIn(std::size_t opening) const;

    void replace(std::size_t at, std::string fresh);
    void replace(Range range, std::string fresh);
    /// Makes it the argument of `function(...)`.
    void wrap(Range range, std::string_view function);
    std::string changed() const;

private:
    struct Change {
        std::optional<std::string> fresh;
        /// By where they end, the functions whose arguments start here.
        std::vector<std::pair<std::size_t, std::string>> opened;
        std::size_t closed = 0;
    };

    std::string_view text_;
    Tokens tokens_;
    std::vector<std::size_t> partners_;
    std::vector<Change> changes_;
};

/// `int`, `uint64_t`, `bool` and the like, as GLSL spells them.
bool isScalarType(std::string_view word);

} // namespace phiscope::source::c
