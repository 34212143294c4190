#pragma once

#include "core/graph/layout.h"

#include <string>

namespace phiscope::test {

/// Graphviz itself, in this process.
graph::Engine graphviz();

/// The first thing that is wrong with a layout, or nothing: boxes that overlap or leave their frame, an edge that is
/// not attached, that crosses a box, or that runs upwards without being a back edge.
std::string faultOf(const graph::Diagram& diagram, const graph::Layout& layout);

} // namespace phiscope::test
