#include "views/source/highlight.h"

#include "views/common/styled_painter.h"

#include <QRegularExpression>

#include <array>

namespace phiscope::views {
namespace {

using text::Style;

/// The style of each group of the patterns below.
constexpr std::array groupStyles = {Style::Comment, Style::String, Style::Keyword, Style::Type,
                                    Style::Opcode,  Style::Number, Style::Plain};

const QRegularExpression& tokensOf(Language language) {
    static const QRegularExpression assembly(
        R"re((;.*)|("(?:[^"\\]|\\.)*"?))re"
        R"re(|\b(Op(?:Function|FunctionEnd|Label|Branch\w*|Switch|\w+Merge|Return\w*|Kill|Unreachable))\b)re"
        R"re(|((?!))|\b(Op[A-Z]\w*)|(-?\d[\w.+-]*)|([%\w.]+))re");
    static const QRegularExpression cLike(
        R"re((//.*|/\*.*?(?:\*/|$))|("(?:[^"\\]|\\.)*"?))re"
        R"re(|(#\s*\w+|\b(?:if|else|for|while|do|switch|case|default|break|continue|return|discard|struct|const|in|out)re"
        R"re(|inout|uniform|buffer|shared|layout|flat|precise|true|false)\b))re"
        R"re(|\b(void|(?:bool|u?int|float|double|half)(?:\d(?:x\d)?)?|[biud]?vec\d|d?mat\d(?:x\d)?)re"
        R"re(|[iu]?(?:sampler|image)(?:\dD|Cube|Buffer)\w*)\b)re"
        R"re(|\b([A-Za-z_]\w*)(?=\()|(\.?\d[\w.]*)|(\w+))re");
    return language == Language::Assembly ? assembly : cLike;
}

} // namespace

bool endsInComment(std::string_view line, bool startsInComment) {
    bool inComment = startsInComment;
    for (std::size_t at = 0; at + 1 < line.size(); ++at) {
        const std::string_view pair = line.substr(at, 2);
        if (!inComment && pair == "//") {
            break;
        }
        if (pair == (inComment ? "*/" : "/*")) {
            inComment = !inComment;
            ++at;
        }
    }
    return inComment;
}

text::StyledText highlight(std::string_view line, Language language, bool startsInComment) {
    const QString whole = toQString(line).replace(u'\t', "    ");
    text::StyledText result;
    qsizetype done = 0;
    const auto addUpTo = [&](qsizetype end, Style style) {
        result.add(whole.mid(done, end - done).toStdString(), style);
        done = end;
    };
    if (startsInComment) {
        const qsizetype close = whole.indexOf("*/");
        addUpTo(close < 0 ? whole.size() : close + 2, Style::Comment);
    }
    for (const QRegularExpressionMatch& token : tokensOf(language).globalMatch(whole, done)) {
        addUpTo(token.capturedStart(), Style::Plain);
        addUpTo(token.capturedEnd(), groupStyles[token.lastCapturedIndex() - 1]);
    }
    addUpTo(whole.size(), Style::Plain);
    return result;
}

} // namespace phiscope::views
