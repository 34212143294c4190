#pragma once

#include "core/graph/compaction.h"
#include "core/graph/rows.h"

namespace phiscope::graph {

/// A function of the IR as blocks of instructions in nested frames. With a focus it is in the compact form.
Diagram blocksDiagram(const IrSource& source, const std::optional<Focus>& focus = {});

} // namespace phiscope::graph
