#include "core/graph/diagram.h"

#include <algorithm>
#include <utility>

namespace phiscope::graph {

using text::Span;
using text::Style;
using text::StyledText;

namespace {

bool startsCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

} // namespace

std::uint64_t keyOf(const text::Ref& ref) {
    const auto indexOf = []<typename T>(T handle) -> std::uint32_t {
        if constexpr (std::is_same_v<T, std::monostate>) {
            return 0;
        } else {
            return handle.index;
        }
    };
    return std::uint64_t{ref.index()} << 32U | std::visit(indexOf, ref);
}

bool Row::hasPart(const text::Ref& part) const {
    const auto* value = std::get_if<ir::ValueId>(&part);
    return kind == RowKind::Compact && value != nullptr && std::ranges::find(arguments, *value) != arguments.end();
}

const Reading* Row::readingAt(trace::StepId step) const {
    const auto later = std::ranges::upper_bound(readings, step, {}, &Reading::from);
    return later == readings.begin() ? nullptr : &*std::prev(later);
}

BoxId Diagram::add(BoxKind kind, BoxId parent, const text::Ref& ref) {
    const BoxId id(boxes.size());
    boxes.push_back({.kind = kind, .parent = parent, .ref = ref});
    if (kind != BoxKind::More) {
        cover(ref, {id, 0});
    }
    return id;
}

Place Diagram::addRow(BoxId box, Row row, int columns) {
    Box& holder = (*this)[box];
    const Place place{box, static_cast<std::uint32_t>(holder.rows.size())};
    if (holder.kind != BoxKind::Label) {
        cover(row.ref, place);
    }
    const int foldMark = keyOf(row.fold) != 0 ? 2 : 0;
    const int widestInBlock = isCompact ? maxCompactColumns : maxColumns;
    const int widest = isDataFlow ? maxValueColumns : widestInBlock;
    holder.columns = std::max(holder.columns, std::min(columns, widest) + foldMark);
    holder.rows.push_back(std::move(row));
    return place;
}

Place Diagram::addFixedRow(BoxId box, text::StyledText text, const text::Ref& ref) {
    const int columns = columnsOf(text);
    return addRow(box, {.ref = ref, .text = std::move(text)}, columns);
}

void Diagram::cover(const text::Ref& ref, Place place) {
    if (keyOf(ref) != 0) {
        places_.try_emplace(keyOf(ref), place);
    }
}

Place Diagram::placeOf(const text::Ref& ref) const {
    const auto found = places_.find(keyOf(ref));
    return found == places_.end() ? Place() : found->second;
}

void Folds::toggle(const text::Ref& ref) {
    if (toggled_.erase(keyOf(ref)) == 0) {
        toggled_.insert(keyOf(ref));
    }
}

int columnsOf(const text::StyledText& text) {
    return static_cast<int>(std::ranges::count_if(text.text(), startsCharacter));
}

StyledText cutTo(const StyledText& text, int columns) {
    const bool isCut = columnsOf(text) > columns;
    int room = isCut ? columns - 1 : columns;
    StyledText line;
    for (const Span& span : text.spans()) {
        std::string piece;
        for (const char byte : text.textOf(span)) {
            room -= startsCharacter(byte) ? 1 : 0;
            if (room >= 0) {
                piece += byte == '\n' ? ' ' : byte;
            }
        }
        line.add(piece, span.style, span.ref);
    }
    return line.add(isCut ? "…" : "", Style::Comment);
}

std::vector<StyledText> wrapUnderMark(std::string_view mark, const StyledText& text, Style style, int width,
                                      std::size_t mostLines) {
    std::vector<StyledText> lines{StyledText().add(mark, style)};
    // A word may reach over several spans, as a name and the comma after it do.
    StyledText word;
    const auto placeWord = [&] {
        if (columnsOf(lines.back()) > 2 && columnsOf(lines.back()) + columnsOf(word) > width) {
            lines.push_back(StyledText().add("  "));
        }
        lines.back().add(std::exchange(word, {}));
    };
    for (const Span& span : text.spans()) {
        for (std::string_view rest = text.textOf(span); !rest.empty();) {
            const std::size_t length = std::min(rest.find_first_of(" \n"), rest.size() - 1) + 1;
            std::string piece(rest.substr(0, length));
            std::ranges::replace(piece, '\n', ' ');
            word.add(piece, span.style == Style::Plain ? style : span.style, span.ref);
            if (rest[length - 1] == ' ' || rest[length - 1] == '\n') {
                placeWord();
            }
            rest.remove_prefix(length);
        }
    }
    placeWord();
    if (lines.size() > mostLines) {
        lines.resize(mostLines);
        lines.back().add("…", style);
    }
    return lines;
}

} // namespace phiscope::graph
