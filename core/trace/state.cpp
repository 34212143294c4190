#include "core/trace/state.h"

#include <algorithm>

namespace phiscope::trace {

std::vector<StateRow> rowsAt(const StateTable& table, StepId step) {
    struct Found {
        std::uint32_t position;
        StateRow row;
    };
    std::vector<Found> found;
    const std::size_t width = table.columns.size();
    for (std::size_t index = 0; index < table.versions.size() && table.versions[index].from <= step; ++index) {
        const StateTable::Version& version = table.versions[index];
        // One that came and went between two steps was never seen.
        if (version.until < step || version.until == version.from) {
            continue;
        }
        StateRow row{std::span(table.cells).subspan(index * width, width)};
        if (version.until == step) {
            row.change = RowChange::Removed;
        } else if (version.from == step) {
            row.change = RowChange::Added;
        }
        found.push_back({version.position, row});
    }
    std::ranges::stable_sort(found, {}, &Found::position);

    std::vector<StateRow> rows;
    for (std::size_t index = 0; index < found.size(); ++index) {
        if (index > 0 && found[index - 1].position == found[index].position) {
            rows.back() = {found[index].row.cells, RowChange::Changed};
        } else {
            rows.push_back(found[index].row);
        }
    }
    return rows;
}

} // namespace phiscope::trace
