#include "core/blame/raster.h"

#include <cmath>

namespace phiscope::blame {

std::array<double, 3> Raster::Triangle::weightsAt(std::uint32_t x, std::uint32_t y) const {
    std::array<double, 3> weights{};
    for (std::size_t at = 0; at < weights.size(); ++at) {
        const Corner& from = corners[(at + 1) % 3];
        const Corner& to = corners[(at + 2) % 3];
        weights[at] = ((to.x - from.x) * (y + 0.5 - from.y) - (to.y - from.y) * (x + 0.5 - from.x)) / area;
    }
    return weights;
}

double Raster::Triangle::blend(const std::array<double, 3>& weights, double Corner::* member) const {
    return weights[0] * corners[0].*member + weights[1] * corners[1].*member + weights[2] * corners[2].*member;
}

Raster::Raster(std::span<const eval::Varyings* const> vertices, gpu::Extent size, bool cullsBackFaces,
               std::set<std::uint32_t> flat)
    : vertices_(vertices), size_(size), flat_(std::move(flat)), pixels_(size.count()) {
    for (std::size_t first = 0; first + 3 <= vertices.size(); first += 3) {
        Triangle triangle{.firstVertex = first};
        bool isInFront = true;
        for (std::size_t at = 0; at < 3 && isInFront; ++at) {
            const auto position = vertices[first + at]->builtIns.find(spv::BuiltIn::Position);
            isInFront = position != vertices[first + at]->builtIns.end() && position->second.asFloat(3) > 0;
            if (isInFront) {
                const eval::Numbers& clip = position->second;
                const double inverseW = 1 / clip.asFloat(3);
                triangle.corners[at] = {(clip.asFloat(0) * inverseW + 1) / 2 * size.width,
                                        (clip.asFloat(1) * inverseW + 1) / 2 * size.height, clip.asFloat(2) * inverseW,
                                        inverseW};
            }
        }
        const auto& [a, b, c] = triangle.corners;
        triangle.area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        if (isInFront && std::isnormal(triangle.area) && (triangle.area < 0 || !cullsBackFaces)) {
            draw(triangle);
        }
    }
}

void Raster::draw(const Triangle& triangle) {
    // A centre on an edge that two triangles share must not fall between them.
    constexpr double onEdge = -1e-12;
    const auto reach = [&](double Corner::* axis, std::uint32_t side) {
        const auto& [a, b, c] = triangle.corners;
        const auto [low, high] = std::minmax({a.*axis, b.*axis, c.*axis});
        const auto inside = [&](double place) {
            return static_cast<std::uint32_t>(std::clamp<double>(place, 0, side));
        };
        return std::pair(inside(low), inside(high + 1));
    };
    const auto [left, right] = reach(&Corner::x, size_.width);
    const auto [top, bottom] = reach(&Corner::y, size_.height);
    for (std::uint32_t y = top; y < bottom; ++y) {
        for (std::uint32_t x = left; x < right; ++x) {
            const std::array<double, 3> weights = triangle.weightsAt(x, y);
            const double depth = triangle.blend(weights, &Corner::depth);
            Pixel& pixel = pixels_[std::size_t{y} * size_.width + x];
            if (std::ranges::min(weights) >= onEdge && depth >= 0 && depth <= pixel.depth) {
                pixel = {triangles_.size(), depth};
            }
        }
    }
    triangles_.push_back(triangle);
}

bool Raster::covers(std::uint32_t x, std::uint32_t y) const {
    return x < size_.width && y < size_.height && pixels_[std::size_t{y} * size_.width + x].triangle;
}

eval::Varyings Raster::fragmentAt(const Triangle& triangle, std::uint32_t x, std::uint32_t y) const {
    using enum spv::BuiltIn;
    using eval::Numbers;
    const std::array<double, 3> weights = triangle.weightsAt(x, y);
    const double inverseW = triangle.blend(weights, &Corner::inverseW);
    eval::Varyings fragment{
        .locations = vertices_[triangle.firstVertex]->locations,
        .builtIns = {
            {FragCoord, Numbers::floats({x + 0.5, y + 0.5, triangle.blend(weights, &Corner::depth), inverseW})},
            {FrontFacing, Numbers::integers({triangle.area < 0})},
            {HelperInvocation, Numbers::integers({!covers(x, y)})},
            {SamplePosition, Numbers::floats({0.5, 0.5})},
            {SampleMask, Numbers::integers({1})}}};
    for (auto& [location, numbers] : fragment.locations) {
        if (numbers.shape.kind != eval::Kind::Float || flat_.contains(location)) {
            continue;
        }
        for (unsigned lane = 0; lane < numbers.shape.lanes; ++lane) {
            double sum = 0;
            for (std::size_t at = 0; at < 3; ++at) {
                const double number = vertices_[triangle.firstVertex + at]->locations.at(location).asFloat(lane);
                sum += number * weights[at] * triangle.corners[at].inverseW;
            }
            numbers.setFloat(lane, sum / inverseW);
        }
    }
    return fragment;
}

std::optional<std::array<eval::Varyings, 4>> Raster::quadAt(std::uint32_t left, std::uint32_t top) const {
    std::array<std::optional<std::size_t>, 4> own;
    std::optional<std::size_t> any;
    for (std::uint32_t lane = 0; lane < own.size(); ++lane) {
        if (covers(left + lane % 2, top + lane / 2)) {
            any = own[lane] = pixels_[std::size_t{top + lane / 2} * size_.width + left + lane % 2].triangle;
        }
    }
    if (!any) {
        return std::nullopt;
    }
    std::array<eval::Varyings, 4> quad;
    for (std::uint32_t lane = 0; lane < quad.size(); ++lane) {
        quad[lane] = fragmentAt(triangles_[own[lane].value_or(*any)], left + lane % 2, top + lane / 2);
    }
    return quad;
}

} // namespace phiscope::blame
