#include "core/eval/texture.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace phiscope::eval {
namespace {

constexpr std::uint64_t maxLevels = 32;

/// Also makes a number of NaN.
double limited(double value, double low, double high) {
    return std::fmin(std::fmax(value, low), high);
}

Texel blend(const Texel& from, const Texel& to, double share) {
    Texel blended = from;
    for (std::size_t channel = 0; channel < blended.size() && share != 0; ++channel) {
        const double mixed = std::lerp(std::bit_cast<float>(from[channel]), std::bit_cast<float>(to[channel]), share);
        blended[channel] = std::bit_cast<std::uint32_t>(static_cast<float>(mixed));
    }
    return blended;
}

/// The texel at or before a lookup's point on one level, and those next to it.
class Footprint {
public:
    Footprint(const Texture& texture, const Lookup& lookup, std::uint64_t level, bool betweenCentres)
        : texture_(texture), lookup_(lookup), level_(level), size_(texture.sizeAt(level)) {
        constexpr double far = 0x1p40;
        for (std::size_t axis = 0; axis < corner_.size(); ++axis) {
            const double scaled = lookup.point[axis] * static_cast<double>(size_[axis]);
            const double place = limited(scaled - (betweenCentres ? 0.5 : 0), -far, far);
            corner_[axis] = static_cast<std::int64_t>(std::floor(place)) + lookup.offset[axis];
            share_[axis] = place - std::floor(place);
        }
    }

    Texel at(int right, int down) const {
        const auto index =
            texture_.indexOf({wrap(corner_[0] + right, size_[0]), wrap(corner_[1] + down, size_[1])}, level_);
        Texel texel = index ? texture_.texels[*index] : Texel{};
        if (lookup_.reference) {
            texel.fill(
                std::bit_cast<std::uint32_t>(*lookup_.reference <= std::bit_cast<float>(texel[0]) ? 1.0F : 0.0F));
        }
        return texel;
    }

    Texel blended() const {
        return blend(blend(at(0, 0), at(1, 0), share_[0]), blend(at(0, 1), at(1, 1), share_[0]), share_[1]);
    }

private:
    std::int64_t wrap(std::int64_t place, std::int64_t size) const {
        return texture_.repeats ? (place % size + size) % size : std::clamp<std::int64_t>(place, 0, size - 1);
    }

    const Texture& texture_;
    const Lookup& lookup_;
    std::uint64_t level_;
    Position size_;
    Position corner_{};
    Point share_{};
};

} // namespace

Position Texture::sizeAt(std::uint64_t level) const {
    const auto shrink = [&](std::int64_t size) {
        return std::max<std::int64_t>(size >> std::min(level, maxLevels), 1);
    };
    return {shrink(width), shrink(height)};
}

std::optional<std::size_t> Texture::indexOf(Position position, std::uint64_t level) const {
    const auto [x, y] = position;
    const auto [columns, rows] = sizeAt(level);
    if (level >= levels || x < 0 || y < 0 || x >= columns || y >= rows) {
        return std::nullopt;
    }
    std::size_t index = y * columns + x;
    for (std::uint64_t larger = 0; larger < level; ++larger) {
        index += sizeAt(larger)[0] * sizeAt(larger)[1];
    }
    return index < texels.size() ? std::optional(index) : std::nullopt;
}

double levelOfDetail(const Texture& texture, Point alongX, Point alongY) {
    const auto inTexels = [&](Point step) { return std::hypot(step[0] * texture.width, step[1] * texture.height); };
    return std::log2(std::max(inTexels(alongX), inTexels(alongY)));
}

Texel sample(const Texture& texture, const Lookup& lookup) {
    const double level = limited(lookup.level, 0, texture.levels - 1);
    if (!texture.linear || lookup.integers) {
        return Footprint(texture, lookup, static_cast<std::uint64_t>(std::ceil(level + 0.5)) - 1, false).at(0, 0);
    }
    const auto filtered = [&](double whole) {
        return Footprint(texture, lookup, static_cast<std::uint64_t>(whole), true).blended();
    };
    return blend(filtered(std::floor(level)), filtered(std::ceil(level)), level - std::floor(level));
}

Texel gather(const Texture& texture, const Lookup& lookup, unsigned channel) {
    const Footprint around(texture, lookup, 0, true);
    return {around.at(0, 1)[channel], around.at(1, 1)[channel], around.at(1, 0)[channel], around.at(0, 0)[channel]};
}

} // namespace phiscope::eval
