#pragma once

#include "core/exports/page/figures.h"
#include "core/graph/picture.h"

namespace phiscope::exports::page {

/// All of a picture that is the same at each of its steps: where its figures and rows lie, and what they stand for.
/// Rows are numbered through all boxes in the diagram's order. `module` may be at any step.
Json drawingOf(const graph::Picture& picture, const ir::Module& module, Figures& figures);

} // namespace phiscope::exports::page
