#pragma once

#include "core/graph/rows.h"

namespace phiscope::graph {

/// A function of the IR as blocks of instructions in nested frames.
Diagram blocksDiagram(const IrSource& source);

} // namespace phiscope::graph
