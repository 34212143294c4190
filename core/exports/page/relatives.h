#pragma once

#include "core/exports/page/line_table.h"
#include "core/exports/subject.h"

namespace phiscope::exports::page {

/// For all that can be selected: its function, its other forms, and its `home`, which a view lights if it shows none
/// of those. With `only`, for what is in that function or named by a line. The subject must be at its last step.
Json relativesOf(const Subject& subject, spirv::FunctionId only, const LineTable& lines);

/// For each value that is ever replaced, the index of what stands for it at each step.
Json replacementsOf(const trace::History& history, const LineTable& lines);

} // namespace phiscope::exports::page
