#include "core/drawing/shapes.h"

#include <cmath>

namespace phiscope::drawing {

Area Area::of(const graph::Rect& rect) {
    return {static_cast<double>(rect.x), static_cast<double>(rect.y), static_cast<double>(rect.right()),
            static_cast<double>(rect.bottom())};
}

report::Rgb Ink::in(const report::Palette& palette) const {
    report::Rgb mixed = 0;
    for (const int shift : {16, 8, 0}) {
        const double under = (palette.*ground >> shift) & 0xFF;
        const double over = (palette.*role >> shift) & 0xFF;
        mixed |= static_cast<report::Rgb>(std::lround(std::lerp(under, over, amount))) << shift;
    }
    return mixed;
}

std::vector<double> Stroke::dashes() const {
    switch (dash) {
    case Dash::Dashed: return {4 * width, 2 * width};
    case Dash::Dotted: return {1.5 * width, 2 * width};
    case Dash::Solid: break;
    }
    return {};
}

Path polygon(const std::vector<Point>& corners) {
    Path path{.start = corners.front(), .isClosed = true};
    for (std::size_t at = 1; at < corners.size(); ++at) {
        path.segments.push_back({corners[at]});
    }
    return path;
}

} // namespace phiscope::drawing
