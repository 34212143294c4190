#pragma once

#include "core/drawing/shapes.h"
#include "core/exports/markup.h"

namespace phiscope::exports {

void writeShapes(Markup& svg, const drawing::Shapes& shapes, report::Scheme scheme, double characterWidth);

} // namespace phiscope::exports
