#pragma once

#include "core/ir/printer.h"
#include "core/trace/history.h"

namespace phiscope::report {

bool isPass(const trace::Phase& phase);
/// Whether a phase is a pass that found nothing to do.
bool changedNothing(const trace::Phase& phase);

enum class Change : std::uint8_t { Kept, Removed, Added };

struct DiffRow {
    Change change = Change::Kept;
    /// Of the earlier module if it is removed, and else of the later one.
    ir::Row row;
};

/// The lines of a function at two steps of one translation. Ids are never reused, so lines are matched by what they
/// stand for, in linear time. One whose text changed is removed and then added.
std::vector<DiffRow> diffFunction(const ir::Module& before, const ir::Module& after, ir::NodeId function);

} // namespace phiscope::report
