#pragma once

#include "core/eval/source_run.h"

namespace phiscope::views {

/// Puts breakpoints on the lines that theirs have become in a new version of a module. One whose line is gone goes too.
void followEdit(std::vector<eval::SourceRun::Breakpoint>& breakpoints, const spirv::Module& before,
                const spirv::Module& after);

} // namespace phiscope::views
