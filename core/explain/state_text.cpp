#include "core/explain/state_text.h"

#include <algorithm>

namespace phiscope::report {
namespace {

using trace::RowChange;

constexpr std::size_t rowsMeasured = 200;

std::size_t charactersIn(std::string_view utf8) {
    return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

std::string_view markOf(RowChange change) {
    switch (change) {
    case RowChange::Added: return "+ ";
    case RowChange::Changed: return "~ ";
    case RowChange::Removed: return "- ";
    case RowChange::Kept: break;
    }
    return "  ";
}

} // namespace

std::vector<const trace::StateTable*> tablesAt(const trace::History& history, trace::StepId step) {
    std::vector<const trace::StateTable*> shown;
    for (const trace::StateTable& table : history.states) {
        if (table.isShownAt(step)) {
            shown.push_back(&table);
        }
    }
    return shown;
}

text::Ref subjectOf(const trace::StateRow& row) {
    for (const trace::Word& cell : row.cells) {
        if (const text::Ref ref = trace::refOf(cell); ref != text::Ref()) {
            return ref;
        }
    }
    return {};
}

std::string_view nameOf(RowChange change) {
    switch (change) {
    case RowChange::Added: return "added";
    case RowChange::Changed: return "changed";
    case RowChange::Removed: return "removed";
    case RowChange::Kept: break;
    }
    return "kept";
}

StateLayout::StateLayout(const Translation& translation, const spirv::Listing& listing, const trace::StateTable& table,
                         std::span<const trace::StateRow> rows)
    : translation_(&translation), listing_(&listing), table_(&table) {
    std::ranges::transform(table.columns, std::back_inserter(widths_), charactersIn);
    for (const trace::StateRow& row : rows.first(std::min(rows.size(), rowsMeasured))) {
        for (std::size_t column = 0; column < widths_.size(); ++column) {
            widths_[column] = std::max(widths_[column], charactersIn(cellText(row.cells[column]).text()));
        }
    }
}

text::StyledText StateLayout::cellText(const trace::Word& cell) const {
    Phrase phrase(*translation_, *listing_);
    phrase.addWord(cell);
    return phrase;
}

void StateLayout::addCell(text::StyledText& line, const text::StyledText& cell, std::size_t column) const {
    line.add(cell);
    if (column + 1 < widths_.size()) {
        line.add(std::string(2 + widths_[column] - std::min(widths_[column], charactersIn(cell.text())), ' '));
    }
}

text::StyledText StateLayout::heading() const {
    text::StyledText line;
    line.add(markOf(RowChange::Kept));
    for (std::size_t column = 0; column < widths_.size(); ++column) {
        addCell(line, text::StyledText().add(table_->columns[column], text::Style::Comment), column);
    }
    return line;
}

text::StyledText StateLayout::line(const trace::StateRow& row) const {
    text::StyledText line;
    line.add(markOf(row.change));
    for (std::size_t column = 0; column < widths_.size(); ++column) {
        addCell(line, cellText(row.cells[column]), column);
    }
    return line;
}

} // namespace phiscope::report
