#include "core/exports/page/line_table.h"

#include "core/explain/ref_text.h"
#include "core/graph/diagram.h"

namespace phiscope::exports::page {

std::uint32_t LineTable::add(const text::StyledText& text, const text::Ref& owner) {
    using enum text::Style;
    Json pattern = Json::array();
    Json line = Json::array({0});
    mentioned_.insert(graph::keyOf(owner));
    for (const text::Span& span : text.spans()) {
        const bool isWord = span.style == Plain || span.style == Keyword || span.style == Opcode;
        if (span.ref == text::Ref() || (span.ref == owner && (isWord || span.begin > 0))) {
            pattern.push_back(Json::array({text.textOf(span), static_cast<int>(span.style)}));
            continue;
        }
        mentioned_.insert(graph::keyOf(span.ref));
        pattern.push_back(0);
        line.push_back(
            names_.add(Json::array({text.textOf(span), static_cast<int>(span.style), report::exportId(span.ref)})));
    }
    line[0] = patterns_.add(pattern);
    return lines_.add(line);
}

bool LineTable::mentions(const text::Ref& ref) const {
    return mentioned_.contains(graph::keyOf(ref));
}

} // namespace phiscope::exports::page
