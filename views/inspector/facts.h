#pragma once

#include "views/lines/line_model.h"

namespace phiscope::views {

/// What the selection is, where it came from and what became of it, with every name a link. Needs a module.
std::vector<Line> factsOfSelection(const Workspace& workspace);

} // namespace phiscope::views
