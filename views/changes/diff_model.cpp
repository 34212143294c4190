#include "views/changes/diff_model.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::views {

using report::Change;

DiffModel::DiffModel(Workspace& workspace) : LineModel(workspace) {
    connect(&workspace, &Workspace::functionChanged, this, &DiffModel::refresh);
}

void DiffModel::compare(std::size_t phase) {
    refresh();
    const ir::NodeId function = workspace().functionNode();
    if (!function) {
        return;
    }
    const auto work = [translated = workspace().translated(), phase, function](const LatestJob::Ticket& /*ticket*/) {
        const trace::Phase& pass = translated->translation.history.phases[phase];
        auto comparison =
            std::make_unique<Comparison>(Comparison{translated->irAt(pass.first), translated->irAt(pass.last)});
        comparison->entries = condense(report::diffFunction(comparison->before, comparison->after, function));
        return comparison;
    };
    job_.start(work, [this](std::unique_ptr<Comparison> comparison) {
        arrived_ = std::move(comparison);
        refresh();
    });
}

std::vector<DiffModel::Entry> DiffModel::condense(const std::vector<report::DiffRow>& rows) {
    constexpr std::ptrdiff_t context = 3;
    const auto isChanged = [](const report::DiffRow& row) { return row.change != Change::Kept; };
    std::vector<Entry> entries;
    if (std::ranges::none_of(rows, isChanged)) {
        return entries;
    }
    for (auto row = rows.begin(); row != rows.end();) {
        const auto changed = std::find_if(row, rows.end(), isChanged);
        const std::ptrdiff_t leading = row == rows.begin() ? 0 : context;
        const std::ptrdiff_t skipped = changed - row - leading - (changed == rows.end() ? 0 : context);
        const auto addUpTo = [&](auto end) {
            for (; row != end; ++row) {
                entries.push_back({*row});
            }
        };
        if (skipped > 1) {
            addUpTo(row + leading);
            entries.push_back({.skipped = static_cast<int>(skipped)});
            row += skipped;
        }
        addUpTo(std::find_if_not(changed, rows.end(), isChanged));
    }
    return entries;
}

int DiffModel::rebuild() {
    job_.cancel();
    shown_ = std::move(arrived_);
    return shown_ ? static_cast<int>(shown_->entries.size()) : 0;
}

QString DiffModel::summary() const {
    if (lineCount() == 0) {
        return {};
    }
    const auto count = [&](Change change) {
        return std::ranges::count(shown_->entries, change, [](const Entry& entry) { return entry.diff.change; });
    };
    return tr("%1 removed, %2 added").arg(count(Change::Removed)).arg(count(Change::Added));
}

text::Ref DiffModel::refAt(int index) const {
    const Entry& entry = shown_->entries[index];
    return entry.skipped > 0 ? text::Ref() : entry.diff.row.ref();
}

Line DiffModel::lineAt(int index) const {
    const auto& [diff, skipped] = shown_->entries[index];
    if (skipped > 0) {
        return {.text = styled(fmt::format("… {} unchanged lines", skipped), text::Style::Comment), .isProse = true};
    }
    const bool isRemoved = diff.change == Change::Removed;
    Line line{.text = ir::printRow(isRemoved ? shown_->before : shown_->after, diff.row),
              .ref = diff.row.ref(),
              .depth = static_cast<int>(diff.row.depth)};
    if (diff.change != Change::Kept) {
        line.tone = isRemoved ? Tone::Removed : Tone::Added;
        line.gutter = isRemoved ? "−" : "+";
    }
    return line;
}

QString DiffModel::placeholder() const {
    const QString reason = whileUntranslated(tr("what each pass changes"));
    if (!reason.isEmpty()) {
        return reason;
    }
    if (std::ranges::none_of(workspace().history().phases, report::isPass)) {
        return tr("No pass runs. Switch one on in the Passes menu to see what it changes.");
    }
    return isComparing() ? tr("Comparing…") : tr("This pass changed nothing in this function.");
}

} // namespace phiscope::views
