#include "views/source/highlight.h"

#include <QRegularExpression>

#include <array>

namespace phiscope::views {
namespace {

using text::Style;

/// The style of each group of the patterns below.
constexpr std::array groupStyles = {Style::Comment, Style::String, Style::Keyword, Style::Type, Style::Opcode,
                                    Style::Number,  Style::Phi,    Style::Plain,   Style::Block};

const QRegularExpression& tokensOf(Language language) {
    static const QRegularExpression assembly(
        R"re((;.*)|("(?:[^"\\]|\\.)*"?))re"
        R"re(|\b(Op(?:Function|FunctionEnd|Label|Branch\w*|Switch|\w+Merge|Return\w*|Kill|Unreachable))\b)re"
        R"re(|((?!))|\b(Op(?!Phi\b)[A-Z]\w*)|(-?\d[\w.+-]*)|\b(OpPhi)\b|([%\w.]+))re");
    static const QRegularExpression cLike(
        R"re((//.*|/\*.*?(?:\*/|$))|("(?:[^"\\]|\\.)*"?))re"
        R"re(|(#\s*\w+|\b(?:if|else|for|while|do|switch|case|default|break|continue|return|discard|struct|const|in|out)re"
        R"re(|inout|uniform|buffer|shared|layout|flat|precise|precision|readonly|writeonly|true|false)re"
        R"re(|static|cbuffer|groupshared|register|nointerpolation|(?i:SV_\w+))\b))re"
        R"re(|\b(void|unsigned|signed|long|short|char|size_t|(?:bool|u?int|float|double|half)(?:\d(?:x\d)?|\d+_t)?|(?:[biud]|[iuf]\d+)?vec\d|d?mat\d(?:x\d)?)re"
        R"re(|[iu]?(?:sampler|image|texture)(?:\dD|Cube|Buffer)\w*|(?:RW)?(?:Texture(?:\dD|Cube)\w*|\w*Buffer(?=<)))re"
        R"re(|Sampler\w*State)\b)re"
        R"re(|\b([A-Za-z_]\w*)(?=\()|(\.?\d[\w.]*)|((?!))|(\w+))re");
    // The last group has the labels: where one is set, and the words that follow a jump.
    static const QRegularExpression tac(
        R"re((#.*|//.*|/\*.*?(?:\*/|$))|((?!)))re"
        R"re(|\b((?i:if(?:false|true|not|z)?|unless|then|else|goto|jump|jmp|switch|case|default|return|ret|halt|stop)re"
        R"re(|print|write|read|nop|skip|not|and|or|xor|div|mod|true|false))\b(?!\s*(?::?=|<-|←)))re"
        R"re(|\b(int|float)\b|\b(abs|min|max|sqrt)(?=\()|((?<!goto |else )\.?\d[\w.]*+(?!\s*:(?!=)))|((?!)))re"
        R"re(|((?<!goto |else |then |→ |-> )\w++(?!\s*:(?!=)))|(\w+(?:\s*,\s*(?!case\b|default\b|else\b)\w+)*))re",
        QRegularExpression::UseUnicodePropertiesOption);
    if (language == Language::Tac) {
        return tac;
    }
    return language == Language::Assembly ? assembly : cLike;
}

} // namespace

bool endsInComment(QStringView line, bool startsInComment) {
    bool inComment = startsInComment;
    for (qsizetype at = 0; at + 1 < line.size(); ++at) {
        const QStringView pair = line.sliced(at, 2);
        if (!inComment && pair == u"//") {
            break;
        }
        if (pair == (inComment ? u"*/" : u"/*")) {
            inComment = !inComment;
            ++at;
        }
    }
    return inComment;
}

std::vector<Token> highlight(const QString& line, Language language, bool startsInComment) {
    std::vector<Token> tokens;
    qsizetype start = 0;
    if (startsInComment) {
        const qsizetype close = line.indexOf("*/");
        start = close < 0 ? line.size() : close + 2;
        tokens.push_back({0, static_cast<int>(start), Style::Comment});
    }
    for (const QRegularExpressionMatch& match : tokensOf(language).globalMatch(line, start)) {
        if (const Style style = groupStyles[match.lastCapturedIndex() - 1]; style != Style::Plain) {
            tokens.push_back(
                {static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()), style});
        }
    }
    return tokens;
}

} // namespace phiscope::views
