#include "views/graph/shape_painter.h"

#include <QPainter>
#include <QPainterPath>

namespace phiscope::views {
namespace {

struct ShapePainter {
    QPainter& painter;
    const report::Palette& palette;
    const StyledPainter& text;

    void take(const std::optional<drawing::Ink>& fill, const std::optional<drawing::Stroke>& stroke) const {
        painter.setBrush(fill ? QBrush(toColor(fill->in(palette))) : QBrush());
        if (!stroke) {
            painter.setPen(Qt::NoPen);
            return;
        }
        QPen pen(toColor(stroke->ink.in(palette)), stroke->width, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
        if (const std::vector<double> dashes = stroke->dashes(); !dashes.empty()) {
            pen.setDashPattern({dashes[0] / stroke->width, dashes[1] / stroke->width});
        }
        painter.setPen(pen);
    }

    void operator()(const drawing::Plate& plate) const {
        take(plate.fill, plate.stroke);
        painter.drawRoundedRect(toRect(plate.area), plate.radius, plate.radius);
    }

    void operator()(const drawing::Path& shape) const {
        QPainterPath path(toPoint(shape.start));
        for (const auto& [to, controls] : shape.segments) {
            if (controls.empty()) {
                path.lineTo(toPoint(to));
            } else if (controls.size() == 1) {
                path.quadTo(toPoint(controls[0]), toPoint(to));
            } else {
                path.cubicTo(toPoint(controls[0]), toPoint(controls[1]), toPoint(to));
            }
        }
        if (shape.isClosed) {
            path.closeSubpath();
        }
        take(shape.fill, shape.stroke);
        painter.drawPath(path);
    }

    void operator()(const drawing::Text& shape) const {
        const QRectF box = toRect(shape.area);
        painter.setOpacity(shape.opacity);
        text.paint(painter, box, shape.line);
        if (shape.isStruck) {
            const qreal y = qRound(box.center().y()) + 0.5;
            painter.setPen(toColor(palette.text));
            painter.drawLine(QLineF(box.left(), y, std::min(box.right(), box.left() + text.width(shape.line)), y));
        }
        painter.setOpacity(1);
    }
};

} // namespace

void paintShapes(QPainter& painter, const drawing::Shapes& shapes, const report::Palette& palette,
                 const StyledPainter& text) {
    for (const drawing::Shape& shape : shapes) {
        std::visit(ShapePainter{painter, palette, text}, shape);
    }
}

} // namespace phiscope::views
