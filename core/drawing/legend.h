#pragma once

#include "core/drawing/shapes.h"
#include "core/graph/diagram.h"

#include <string_view>

namespace phiscope::drawing {

struct LegendEntry {
    Stroke stroke;
    std::string_view meaning;
};

/// What the colours of a diagram's edges mean, for those that it has or that a step can give it.
std::vector<LegendEntry> legendOf(const graph::Diagram& diagram);

} // namespace phiscope::drawing
