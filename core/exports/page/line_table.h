#pragma once

#include "core/exports/page/encoding.h"
#include "core/text/styled_text.h"

#include <unordered_set>

namespace phiscope::exports::page {

/// Every different line of a page, once. Most lines differ only in their names, so those are kept apart.
class LineTable {
public:
    /// `owner` is what the line's row stands for. A click on the row selects that, so it needs no other link to it
    /// than the name that it starts with.
    std::uint32_t add(const text::StyledText& text, const text::Ref& owner = {});
    /// Whether any line names it or stands for it.
    bool mentions(const text::Ref& ref) const;

    /// Each is `[text, style, ref]`.
    const Pool& names() const { return names_; }
    /// Each is a list of `[text, style]`, with 0 where a name goes.
    const Pool& patterns() const { return patterns_; }
    /// Each is `[pattern, name, name, ...]`.
    const Pool& lines() const { return lines_; }

private:
    Pool names_;
    Pool patterns_;
    Pool lines_;
    std::unordered_set<std::uint64_t> mentioned_;
};

} // namespace phiscope::exports::page
