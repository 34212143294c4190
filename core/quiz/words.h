#pragma once

#include "core/text/styled_text.h"

// The little that questions need to do with text.

namespace phiscope::quiz {

std::string_view trimmed(std::string_view text);

/// Reads Markdown's `code` as a value's name, and its *emphasis* and **strong emphasis** as a keyword. All else is
/// text, and a backslash makes a mark text too.
text::StyledText fromMarkdown(std::string_view markdown);

/// Whether a piece of a question's text is set in the font of code. A keyword is set in bold.
bool isCode(text::Style style);

} // namespace phiscope::quiz
