#pragma once

#include "core/exports/page/line_table.h"
#include "core/exports/page/stale_slots.h"
#include "core/ir/printer.h"

#include <list>

namespace phiscope::exports::page {

/// The SSA text of all steps as one list: each row that is ever there, in its place, with how it reads at each step.
class SsaRows {
public:
    /// `module` is at the first step to show. `top` is its root, or the one function to show.
    SsaRows(ir::Module module, ir::NodeId top, LineTable& lines);

    /// `edits` are those since the last visit. Only at a milestone are very long lines given in full.
    void visit(trace::StepId step, std::span<const ir::Edit> edits, bool isMilestone);
    Json json() const;

private:
    using Order = std::list<std::size_t>;

    /// What moves gets a new entry.
    struct Entry {
        ir::Row row;
        spirv::FunctionId function;
        Order::iterator place;
        bool isGone = false;
        Timeline line;
    };

    void replay(const ir::Edit& edit);
    void addNode(ir::NodeId node);
    void removeNode(ir::NodeId node);
    void add(const ir::Row& row, Order::iterator before);
    void remove(const ir::Row& row);
    /// Null if there is no such row now.
    const Entry* find(const ir::Row& row) const;
    ir::Row lastRowOf(ir::NodeId node) const;
    void print(std::size_t slot, trace::StepId step, bool isMilestone);

    /// It follows the edits one by one, since each gives a place in terms of what was there just then.
    ir::Module module_;
    const ir::NodeId top_;
    LineTable& lines_;
    std::vector<Entry> entries_;
    Order order_;
    std::map<std::pair<ir::RowKind, std::uint32_t>, std::size_t> present_;
    StaleSlots stale_;
    std::vector<std::size_t> cut_;
};

} // namespace phiscope::exports::page
