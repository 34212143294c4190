#pragma once

#include "core/drawing/shapes.h"
#include "views/common/styled_painter.h"

namespace phiscope::views {

inline QRectF toRect(const drawing::Area& area) {
    return {area.left, area.top, area.width(), area.height()};
}

inline drawing::Area toArea(const QRectF& rect) {
    return {rect.left(), rect.top(), rect.right(), rect.bottom()};
}

inline QPointF toPoint(drawing::Point point) {
    return {point.x, point.y};
}

void paintShapes(QPainter& painter, const drawing::Shapes& shapes, const report::Palette& palette,
                 const StyledPainter& text);

} // namespace phiscope::views
