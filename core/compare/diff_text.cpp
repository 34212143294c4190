#include "core/compare/comparison.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::compare {
namespace {

char markOf(const Line& line, Side side) {
    if (line.weight != Weight::Matters) {
        return line.weight == Weight::Rounding ? '~' : '=';
    }
    const std::string_view marks = line.change == Change::Moved ? "<>" : "-+";
    return marks[side];
}

std::string textOfLine(const Comparison& comparison, const Line& line) {
    constexpr std::uint32_t deepestIndent = 40;
    std::array<std::string, 2> numbers;
    for (const Side side : sides) {
        const std::uint32_t number = comparison.lineNumberOf(line, side);
        numbers[side] = number != 0 ? std::to_string(number) : "";
    }
    const auto spell = [&](char mark, Side side, std::string_view first, std::string_view second) {
        const std::string remark = comparison.remarkOn(line, side);
        return fmt::format("{}{:>5} {:>5}  {:{}}{}{}{}\n", mark, first, second, "",
                           2 * std::min(comparison.depthOf(line, side), deepestIndent),
                           comparison.print(line, side).text(), remark.empty() ? "" : "  ; ", remark);
    };
    if (line.change == Change::Same) {
        return spell(' ', First, numbers[First], numbers[Second]);
    }
    return (line.has(First) ? spell(markOf(line, First), First, numbers[First], "") : "") +
           (line.has(Second) ? spell(markOf(line, Second), Second, "", numbers[Second]) : "");
}

} // namespace

std::string toText(const Comparison& comparison, bool everyLine) {
    const std::span<const Line> lines = comparison.lines();
    std::string text;
    if (everyLine || !comparison.isSame()) {
        for (const Passage& passage : comparison.passages(everyLine, Weight::Matters)) {
            const bool areAllSame = std::ranges::all_of(lines.subspan(passage.line, passage.skipped),
                                                        [](const Line& line) { return line.change == Change::Same; });
            text += passage.skipped > 0 ? fmt::format("@@ {} lines are the same{} @@\n", passage.skipped,
                                                      areAllSame ? "" : " or rewritten")
                                        : textOfLine(comparison, lines[passage.line]);
        }
    }
    if (!everyLine && comparison.count(Weight::Rounding) > 0) {
        text += "@@ these can round otherwise @@\n";
        for (const Line& line : lines) {
            text += line.weight == Weight::Rounding ? textOfLine(comparison, line) : "";
        }
    }
    return text;
}

} // namespace phiscope::compare
