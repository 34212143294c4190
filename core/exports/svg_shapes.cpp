#include "core/exports/svg_shapes.h"

#include "core/exports/inks.h"
#include "core/graph/diagram.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace phiscope::exports {
namespace {

std::string spellPoint(drawing::Point point) {
    return fmt::format("{:.7g} {:.7g}", point.x, point.y);
}

std::string spellPath(const drawing::Path& path) {
    constexpr std::string_view commandByControls = "LQC";
    std::string data = "M" + spellPoint(path.start);
    for (const drawing::Segment& segment : path.segments) {
        data += commandByControls[segment.controls.size()];
        for (const drawing::Point control : segment.controls) {
            data += spellPoint(control) + ' ';
        }
        data += spellPoint(segment.to);
    }
    return path.isClosed ? data + 'z' : data;
}

struct ShapeWriter {
    Markup& svg;
    report::Scheme scheme;
    double characterWidth;

    /// An empty part leaves its attribute out.
    struct Paint {
        std::string fill = "none";
        std::string stroke;
        std::string width;
        std::string dashes;
    };

    Paint paintOf(const std::optional<drawing::Ink>& fill, const std::optional<drawing::Stroke>& stroke) const {
        Paint paint;
        if (fill) {
            paint.fill = spellInk(*fill, scheme);
        }
        if (stroke) {
            paint.stroke = spellInk(stroke->ink, scheme);
            paint.width = stroke->width == 1 ? "" : fmt::format("{:g}", stroke->width);
            paint.dashes = fmt::format("{:g}", fmt::join(stroke->dashes(), " "));
        }
        return paint;
    }

    void operator()(const drawing::Plate& plate) const {
        const Paint paint = paintOf(plate.fill, plate.stroke);
        svg.element("rect", {{"x", plate.area.left},
                             {"y", plate.area.top},
                             {"width", plate.area.width()},
                             {"height", plate.area.height()},
                             {"rx", plate.radius == 0 ? "" : fmt::format("{:g}", plate.radius)},
                             {"fill", paint.fill},
                             {"stroke", paint.stroke},
                             {"stroke-width", paint.width},
                             {"stroke-dasharray", paint.dashes}});
    }

    void operator()(const drawing::Path& path) const {
        const Paint paint = paintOf(path.fill, path.stroke);
        svg.element("path", {{"d", spellPath(path)},
                             {"fill", paint.fill},
                             {"stroke", paint.stroke},
                             {"stroke-width", paint.width},
                             {"stroke-dasharray", paint.dashes}});
    }

    void operator()(const drawing::Text& shape) const {
        svg.open("text", {{"x", shape.area.left},
                          {"y", shape.area.bottom - shape.area.height() / 4},
                          {"xml:space", "preserve"},
                          {"opacity", shape.opacity == 1 ? "" : fmt::format("{:g}", shape.opacity)},
                          {"text-decoration", shape.isStruck ? "line-through" : ""}});
        const text::StyledText line = graph::cutTo(shape.line, static_cast<int>(shape.area.width() / characterWidth));
        for (const text::Span& span : line.spans()) {
            svg.element("tspan", {{"fill", hexOf(report::palette(scheme).ink(span.style))}}, line.textOf(span));
        }
        svg.close();
    }
};

} // namespace

void writeShapes(Markup& svg, const drawing::Shapes& shapes, report::Scheme scheme, double characterWidth) {
    for (const drawing::Shape& shape : shapes) {
        std::visit(ShapeWriter{svg, scheme, characterWidth}, shape);
    }
}

} // namespace phiscope::exports
