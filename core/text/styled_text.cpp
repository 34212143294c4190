#include "core/text/styled_text.h"

namespace phiscope::text {

StyledText& StyledText::add(std::string_view piece, Style style, Ref ref) {
    if (!piece.empty()) {
        spans_.push_back(
            {static_cast<std::uint32_t>(text_.size()), static_cast<std::uint32_t>(piece.size()), style, ref});
        text_ += piece;
    }
    return *this;
}

StyledText& StyledText::add(const StyledText& other) {
    for (const Span& span : other.spans_) {
        add(other.textOf(span), span.style, span.ref);
    }
    return *this;
}

} // namespace phiscope::text
