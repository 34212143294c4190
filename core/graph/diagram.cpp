#include "core/graph/diagram.h"

#include <algorithm>

namespace phiscope::graph {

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
    holder.columns = std::max(holder.columns, std::min(columns, isDataFlow ? maxValueColumns : maxColumns) + foldMark);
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
    const auto startsCharacter = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; };
    return static_cast<int>(std::ranges::count_if(text.text(), startsCharacter));
}

} // namespace phiscope::graph
