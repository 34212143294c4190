#pragma once

#include "core/trace/words.h"

#include <span>
#include <string>
#include <vector>

namespace phiscope::trace {

/// What a pass knew as it went, such as a lattice, a worklist or a table of values. It holds each version of each row
/// once, so its size grows with the changes and not with the steps. A `StateWriter` fills it.
struct StateTable {
    /// A row as it stood for a run of steps.
    struct Version {
        StepId from;
        /// The first step without it. None if it lasts as long as the table.
        StepId until;
        /// Rows are shown in this order, which all versions of one row share.
        std::uint32_t position = 0;
    };

    std::string title;
    std::vector<std::string> columns;
    /// The steps that show it, the last of which comes before `until`. That is none while it is being written.
    StepId from;
    StepId until;
    std::vector<Version> versions;
    /// One for each column of each version.
    std::vector<Word> cells;

    bool isShownAt(StepId step) const { return from <= step && step < until; }
};

/// What a step did to a row.
enum class RowChange : std::uint8_t { Kept, Added, Changed, Removed };

struct StateRow {
    std::span<const Word> cells;
    RowChange change = RowChange::Kept;
};

/// The rows after a step, and those that the step removed. It takes one pass over the table's versions.
std::vector<StateRow> rowsAt(const StateTable& table, StepId step);

} // namespace phiscope::trace
