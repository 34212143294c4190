#include "core/exports/page/figures.h"

#include "core/exports/inks.h"

#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace phiscope::exports::page {
namespace {

/// To a tenth of a pixel, and with no sign on a zero.
double rounded(double length) {
    return std::round(length * 10) / 10 + 0.0;
}

Json lengthOf(double length) {
    const double near = rounded(length);
    return near == std::floor(near) ? Json(static_cast<std::int64_t>(near)) : Json(near);
}

/// Each point is given from the one before, so that equal bends read alike wherever they are.
std::string spellFrom(drawing::Point origin, const drawing::Path& path) {
    constexpr std::string_view commandByControls = "lqc";
    const auto snapped = [](drawing::Point point) { return drawing::Point{rounded(point.x), rounded(point.y)}; };
    drawing::Point from = origin;
    const auto offset = [&](drawing::Point point) {
        const drawing::Point way = snapped(snapped(point) - from);
        return fmt::format("{:.9g} {:.9g}", way.x, way.y);
    };
    std::string data = "m" + offset(path.start);
    from = snapped(path.start);
    for (const drawing::Segment& segment : path.segments) {
        data += commandByControls[segment.controls.size()];
        for (const drawing::Point control : segment.controls) {
            data += offset(control) + ' ';
        }
        data += offset(segment.to);
        from = snapped(segment.to);
    }
    return path.isClosed ? data + 'z' : data;
}

} // namespace

std::uint32_t Figures::addPaint(const std::optional<drawing::Ink>& fill, const std::optional<drawing::Stroke>& stroke) {
    std::string style = "fill:" + (fill ? spellInk(*fill, std::nullopt) : "none");
    if (stroke) {
        style += fmt::format(";stroke:{};stroke-width:{:g}", spellInk(stroke->ink, std::nullopt), stroke->width);
        if (stroke->dash != drawing::Dash::Solid) {
            style += fmt::format(";stroke-dasharray:{:g}", fmt::join(stroke->dashes(), " "));
        }
    }
    return paints_.add(style);
}

std::uint32_t Figures::add(const drawing::Shapes& shapes, const graph::Rect& bounds) {
    const drawing::Point origin{static_cast<double>(bounds.x), static_cast<double>(bounds.y)};
    Json figure = Json::array({bounds.width, bounds.height});
    for (const drawing::Shape& shape : shapes) {
        if (const auto* path = std::get_if<drawing::Path>(&shape)) {
            figure.push_back(Json::array({addPaint(path->fill, path->stroke), spellFrom(origin, *path)}));
        } else if (const auto* plate = std::get_if<drawing::Plate>(&shape)) {
            const drawing::Area& area = plate->area;
            figure.push_back(Json::array({addPaint(plate->fill, plate->stroke), lengthOf(area.left - origin.x),
                                          lengthOf(area.top - origin.y), lengthOf(area.width()),
                                          lengthOf(area.height()), lengthOf(plate->radius)}));
        }
    }
    return figures_.add(figure);
}

} // namespace phiscope::exports::page
