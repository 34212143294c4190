#pragma once

#include "core/text/styled_text.h"

#include <QString>

namespace phiscope::views {

/// GLSL, HLSL and C share one set of words.
enum class Language : std::uint8_t { Assembly, CLike, Tac };

/// A stretch of a line that is not plain.
struct Token {
    int start = 0;
    int length = 0;
    text::Style style = text::Style::Plain;
};

/// Whether a `/* comment */` is open at the end of a line, given whether one was at its start.
bool endsInComment(QStringView line, bool startsInComment);

std::vector<Token> highlight(const QString& line, Language language, bool startsInComment);

} // namespace phiscope::views
