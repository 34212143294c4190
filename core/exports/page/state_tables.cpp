#include "core/exports/page/state_tables.h"

#include "core/explain/phrase.h"

namespace phiscope::exports::page {

void StateTables::addVersions(Table& table) {
    const trace::StepId step = subject_.translation.current;
    const std::vector<trace::StateTable::Version>& versions = table.source->versions;
    for (; table.versionsSeen < versions.size() && versions[table.versionsSeen].from <= step; ++table.versionsSeen) {
        const trace::StateTable::Version& version = versions[table.versionsSeen];
        // A row is last seen at the step that removes it, and not at all if it came and went between two steps.
        if (version.until >= step && version.until != version.from) {
            table.slots.push_back(rows_.size());
            stale_.markStale(rows_.size());
            rows_.push_back(
                {table.source, table.versionsSeen, std::vector<Timeline>(table.source->columns.size()), step});
        }
    }
}

void StateTables::print(std::size_t slot) {
    const trace::StepId step = subject_.translation.current;
    Row& row = rows_[slot];
    if (!row.table->isShownAt(step) || row.table->versions[row.version].until < step) {
        return;
    }
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
        report::Phrase cell(subject_.translation, subject_.listing);
        cell.addWord(row.table->cells[row.version * row.cells.size() + column]);
        const text::StyledText shown = watchedPartOf(cell);
        stale_.watchNames(slot, shown);
        row.cells[column].set(step, lines_.add(shown));
    }
}

void StateTables::visit(std::span<const ir::Edit> edits) {
    const Translation& translation = subject_.translation;
    const std::vector<trace::StateTable>& all = translation.history.states;
    std::erase_if(shown_, [&](std::size_t at) { return !tables_[at].source->isShownAt(translation.current); });
    for (; tablesBegun_ < all.size() && all[tablesBegun_].from <= translation.current; ++tablesBegun_) {
        if (all[tablesBegun_].isShownAt(translation.current)) {
            shown_.push_back(tables_.size());
            tables_.push_back({&all[tablesBegun_]});
        }
    }
    for (const std::size_t at : shown_) {
        addVersions(tables_[at]);
    }
    for (const ir::Edit& edit : edits) {
        stale_.touch(translation.ir, edit);
    }
    for (const std::size_t slot : stale_.take()) {
        print(slot);
    }
}

Json StateTables::json() const {
    Json all = Json::array();
    for (const Table& table : tables_) {
        Records rows{"from", "until", "position", "cells"};
        for (const std::size_t slot : table.slots) {
            const Row& row = rows_[slot];
            Json cells = Json::array();
            for (const Timeline& cell : row.cells) {
                cells.push_back(cell.json(row.firstSeen));
            }
            const trace::StateTable::Version& version = table.source->versions[row.version];
            rows.add({numberOf(version.from), numberOf(version.until), version.position, cells});
        }
        all.push_back({{"title", table.source->title},
                       {"columns", table.source->columns},
                       {"from", numberOf(table.source->from)},
                       {"until", numberOf(table.source->until)},
                       {"rows", rows.json()}});
    }
    return all;
}

} // namespace phiscope::exports::page
