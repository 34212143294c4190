#pragma once

#include "core/base/ids.h"

#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace phiscope::text {

/// Anything that can be selected or linked to.
using Ref = std::variant<std::monostate, spirv::InstructionId, cf::NodeId, cf::BranchId, ir::ValueId, ir::NodeId>;

/// What a piece of text is. The palette decides how that looks.
enum class Style : std::uint8_t {
    Plain,
    /// `if`, `loop`, `break`, and SPIR-V's control flow.
    Keyword,
    Opcode,
    /// The opcode of an instruction that is carried and not modelled.
    Carried,
    Phi,
    Value,
    Block,
    Type,
    Number,
    String,
    Enumerant,
    Comment,
    Error,
};

struct Span {
    /// In bytes of UTF-8.
    std::uint32_t begin = 0;
    std::uint32_t length = 0;
    Style style = Style::Plain;
    Ref ref;
};

/// One line as every printer yields it. The spans cover the text in order, with no gap.
class StyledText {
public:
    StyledText& add(std::string_view piece, Style style = Style::Plain, Ref ref = {});
    StyledText& add(const StyledText& other);

    const std::string& text() const { return text_; }
    const std::vector<Span>& spans() const { return spans_; }
    std::string_view textOf(const Span& span) const { return std::string_view(text_).substr(span.begin, span.length); }
    bool empty() const { return text_.empty(); }

private:
    std::string text_;
    std::vector<Span> spans_;
};

} // namespace phiscope::text
