#pragma once

#include "core/explain/phrase.h"

#include <span>
#include <string_view>
#include <vector>

namespace phiscope::report {

/// The tables that a step shows. Needs history.
std::vector<const trace::StateTable*> tablesAt(const trace::History& history, trace::StepId step);

/// The first value, node or instruction that a row names, which is what it is about.
text::Ref subjectOf(const trace::StateRow& row);

/// `kept`, `added`, `changed`, `removed`
std::string_view nameOf(trace::RowChange change);

/// Lays the rows of a table out in columns of a fixed-width font.
class StateLayout {
public:
    /// The first rows set the widths, so that a long table costs no more than what is shown of it.
    StateLayout(const Translation& translation, const spirv::Listing& listing, const trace::StateTable& table,
                std::span<const trace::StateRow> rows);

    text::StyledText heading() const;
    /// It starts with a mark for what the step did to it: `+`, `~`, `-` or a space.
    text::StyledText line(const trace::StateRow& row) const;

private:
    text::StyledText cellText(const trace::Word& cell) const;
    void addCell(text::StyledText& line, const text::StyledText& cell, std::size_t column) const;

    const Translation* translation_;
    const spirv::Listing* listing_;
    const trace::StateTable* table_;
    std::vector<std::size_t> widths_;
};

} // namespace phiscope::report
