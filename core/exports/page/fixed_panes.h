#pragma once

#include "core/exports/page/line_table.h"
#include "core/exports/subject.h"

// The parts of a page whose text is the same at every step.

namespace phiscope::exports::page {

/// Of one function, or with none of the whole module.
Json listingOf(const Subject& subject, spirv::FunctionId only, LineTable& lines);

/// Each row comes with the step that makes it.
Json treeOf(const Subject& subject, std::span<const spirv::FunctionId> functions, LineTable& lines);

/// The messages, each with its repair if it tells of one of the faults, and then the notes.
Json remarksOf(const Subject& subject, std::span<const cf::Fault> faults, LineTable& lines);

/// Both palettes, and the colour of each style of text.
Json colours();

} // namespace phiscope::exports::page
