#include "views/steps/state_model.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <algorithm>

namespace phiscope::views {
namespace {

constexpr int linesAboveRows = 2;

Tone toneOfChange(trace::RowChange change) {
    switch (change) {
    case trace::RowChange::Added:
    case trace::RowChange::Changed: return Tone::Added;
    case trace::RowChange::Removed: return Tone::Removed;
    case trace::RowChange::Kept: break;
    }
    return Tone::Normal;
}

} // namespace

StateModel::StateModel(Workspace& workspace) : LineModel(workspace) {
    connect(&workspace, &Workspace::stepChanged, this, &StateModel::invalidate);
    refresh();
}

int StateModel::rebuild() {
    shown_.clear();
    if (!workspace().hasTranslation()) {
        return 0;
    }
    int lines = 0;
    for (const trace::StateTable* table : report::tablesAt(workspace().history(), workspace().step())) {
        std::vector<trace::StateRow> rows = trace::rowsAt(*table, workspace().step());
        report::StateLayout layout(workspace().translation(), workspace().listing(), *table, rows);
        shown_.push_back({table, std::move(rows), std::move(layout), lines});
        lines += linesAboveRows + static_cast<int>(shown_.back().rows.size());
    }
    return lines;
}

const StateModel::Shown& StateModel::shownAt(int index) const {
    return *std::prev(std::ranges::upper_bound(shown_, index, {}, &Shown::firstLine));
}

const trace::StateRow* StateModel::rowAt(int index) const {
    const Shown& shown = shownAt(index);
    const int row = index - shown.firstLine - linesAboveRows;
    return row < 0 ? nullptr : &shown.rows[row];
}

text::Ref StateModel::refAt(int index) const {
    const trace::StateRow* row = rowAt(index);
    return row != nullptr ? report::subjectOf(*row) : text::Ref();
}

Line StateModel::lineAt(int index) const {
    const Shown& shown = shownAt(index);
    if (const trace::StateRow* row = rowAt(index)) {
        // The tone brings its own mark.
        const text::StyledText text = shown.layout.line({row->cells, trace::RowChange::Kept});
        return {.text = text, .ref = report::subjectOf(*row), .tone = toneOfChange(row->change)};
    }
    if (index == shown.firstLine) {
        return {.text = styled(shown.table->title), .tone = Tone::Heading};
    }
    return {.text = shown.layout.heading()};
}

int StateModel::lineOfStep() const {
    if (const int subject = LineModel::lineOfStep(); subject != none) {
        return subject;
    }
    for (int index = lineCount() - 1; index >= 0; --index) {
        if (const trace::StateRow* row = rowAt(index); row != nullptr && row->change != trace::RowChange::Kept) {
            return index;
        }
    }
    return none;
}

} // namespace phiscope::views
