#pragma once

#include "core/text/styled_text.h"

#include <QString>

namespace phiscope::views {

enum class Language : std::uint8_t { Assembly, CLike };

/// Whether a `/* comment */` is open at the end of a line, given whether one was at its start.
bool endsInComment(std::string_view line, bool startsInComment);

text::StyledText highlight(std::string_view line, Language language, bool startsInComment);

} // namespace phiscope::views
