#pragma once

#include "core/drawing/shapes.h"
#include "core/exports/markup.h"

namespace phiscope::exports {

/// With no scheme it writes for a page, which sets the colours and fills in the text.
void writeShapes(Markup& svg, const drawing::Shapes& shapes, std::optional<report::Scheme> scheme,
                 double characterWidth);

} // namespace phiscope::exports
