#pragma once

#include "core/graph/layout.h"

namespace phiscope::graph {

/// `layOut` for a diagram that may end in beads and their edges. Those stand on a ring to the right of the rest, where
/// no straight line between two of them crosses a third.
Layout layOutWithRing(const Diagram& diagram, const Metrics& metrics, const Engine& engine);

} // namespace phiscope::graph
