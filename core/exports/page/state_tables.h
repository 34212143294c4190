#pragma once

#include "core/exports/page/line_table.h"
#include "core/exports/page/stale_slots.h"
#include "core/exports/subject.h"

namespace phiscope::exports::page {

/// The tables that the steps show. Like the history, it holds each version of a row once.
class StateTables {
public:
    StateTables(const Subject& subject, LineTable& lines) : subject_(subject), lines_(lines) {}

    /// `edits` are those since the last visit.
    void visit(std::span<const ir::Edit> edits);
    Json json() const;

private:
    struct Row {
        const trace::StateTable* table = nullptr;
        std::size_t version = 0;
        /// What a cell names may be renamed while the row stands.
        std::vector<Timeline> cells;
        trace::StepId firstSeen;
    };

    struct Table {
        const trace::StateTable* source = nullptr;
        std::size_t versionsSeen = 0;
        std::vector<std::size_t> slots;
    };

    void addVersions(Table& table);
    void print(std::size_t slot);

    const Subject& subject_;
    LineTable& lines_;
    std::size_t tablesBegun_ = 0;
    std::vector<Table> tables_;
    /// Those of `tables_` that the last visit showed.
    std::vector<std::size_t> shown_;
    std::vector<Row> rows_;
    StaleSlots stale_;
};

} // namespace phiscope::exports::page
