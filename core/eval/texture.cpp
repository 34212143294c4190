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

/// The axes of a direction that lead across a cube's face, down it and out through it, each with its sign.
struct CubeFace {
    std::array<std::size_t, 3> axes;
    Point3 signs;

    Point3 seenFromFace(Point3 direction) const {
        return {signs[0] * direction[axes[0]], signs[1] * direction[axes[1]], signs[2] * direction[axes[2]]};
    }
};

constexpr std::array<CubeFace, facesOfCube> cubeFaces{{{{2, 1, 0}, {-1, -1, 1}},
                                                       {{2, 1, 0}, {1, -1, -1}},
                                                       {{0, 2, 1}, {1, 1, 1}},
                                                       {{0, 2, 1}, {1, -1, -1}},
                                                       {{0, 1, 2}, {1, -1, 1}},
                                                       {{0, 1, 2}, {-1, -1, -1}}}};

/// The texel at or before a lookup's point on one level, and those next to it.
class Footprint {
public:
    Footprint(const Texture& texture, const Lookup& lookup, std::uint64_t level, bool betweenCentres)
        : texture_(texture), lookup_(lookup), level_(level), size_(texture.sizeAt(level)), slice_(lookup.slice) {
        const auto split = [&](double coordinate, std::int64_t size, double& share) {
            constexpr double far = 0x1p40;
            const double place =
                limited(coordinate * static_cast<double>(size) - (betweenCentres ? 0.5 : 0), -far, far);
            share = place - std::floor(place);
            return static_cast<std::int64_t>(std::floor(place));
        };
        for (std::size_t axis = 0; axis < corner_.size(); ++axis) {
            corner_[axis] = split(lookup.point[axis], size_[axis], share_[axis]) + lookup.offset[axis];
            if (lookup.isOfCube && !betweenCentres) {
                corner_[axis] = std::clamp<std::int64_t>(corner_[axis], 0, size_[axis] - 1);
            }
        }
        if (lookup.depth) {
            slice_ = split(*lookup.depth, texture.slicesAt(level), depthShare_) + lookup.depthOffset;
        }
    }

    Texel at(int right, int down, int deeper = 0) const {
        const Position position{corner_[0] + right, corner_[1] + down};
        if (lookup_.isOfCube) {
            return onCube(position);
        }
        return read({wrap(position[0], size_[0]), wrap(position[1], size_[1])},
                    lookup_.depth ? wrap(slice_ + deeper, texture_.slicesAt(level_)) : slice_);
    }

    Texel blended() const {
        const auto inSlice = [&](int deeper) {
            return blend(blend(at(0, 0, deeper), at(1, 0, deeper), share_[0]),
                         blend(at(0, 1, deeper), at(1, 1, deeper), share_[0]), share_[1]);
        };
        return lookup_.depth ? blend(inSlice(0), inSlice(1), depthShare_) : inSlice(0);
    }

private:
    std::int64_t wrap(std::int64_t place, std::int64_t size) const {
        return texture_.repeats ? (place % size + size) % size : std::clamp<std::int64_t>(place, 0, size - 1);
    }

    Texel read(Position position, std::int64_t slice) const {
        const auto index = texture_.indexOf(position, slice, level_);
        Texel texel = index ? texture_.texels[*index] : Texel{};
        if (lookup_.reference) {
            texel.fill(
                std::bit_cast<std::uint32_t>(*lookup_.reference <= std::bit_cast<float>(texel[0]) ? 1.0F : 0.0F));
        }
        return texel;
    }

    /// The texel of the next face, for a position that is past one edge.
    Texel acrossEdge(Position position) const {
        const CubeFace& face = cubeFaces[static_cast<std::size_t>(slice_ % facesOfCube)];
        Point3 direction{};
        direction[face.axes[2]] = face.signs[2];
        for (std::size_t axis = 0; axis < position.size(); ++axis) {
            // Only just past the edge, so that the place along it stays as it is.
            constexpr double justPast = 1 + 0x1p-30;
            const double centre = (2 * static_cast<double>(position[axis]) + 1) / static_cast<double>(size_[axis]) - 1;
            direction[face.axes[axis]] = face.signs[axis] * limited(centre, -justPast, justPast);
        }
        const CubePoint next = cubePointOf(direction);
        const auto texelOf = [&](std::size_t axis) {
            return std::min(static_cast<std::int64_t>(next.point[axis] * static_cast<double>(size_[axis])),
                            size_[axis] - 1);
        };
        return read({texelOf(0), texelOf(1)}, slice_ - slice_ % facesOfCube + next.face);
    }

    Texel onCube(Position position) const {
        const Position inside{std::clamp<std::int64_t>(position[0], 0, size_[0] - 1),
                              std::clamp<std::int64_t>(position[1], 0, size_[1] - 1)};
        if (position == inside) {
            return read(position, slice_);
        }
        if (position[0] == inside[0] || position[1] == inside[1]) {
            return acrossEdge(position);
        }
        // Only three faces meet at a corner, and their mean stands for the fourth texel.
        if (lookup_.integers) {
            return read(inside, slice_);
        }
        const Texel others = blend(acrossEdge({position[0], inside[1]}), acrossEdge({inside[0], position[1]}), 0.5);
        return blend(others, read(inside, slice_), 1.0 / 3);
    }

    const Texture& texture_;
    const Lookup& lookup_;
    std::uint64_t level_;
    Position size_;
    Position corner_{};
    Point share_{};
    std::int64_t slice_;
    double depthShare_ = 0;
};

} // namespace

Position Texture::sizeAt(std::uint64_t level) const {
    const auto shrink = [&](std::int64_t size) {
        return std::max<std::int64_t>(size >> std::min(level, maxLevels), 1);
    };
    return {shrink(width), shrink(height)};
}

std::int64_t Texture::slicesAt(std::uint64_t level) const {
    return std::max<std::int64_t>(std::int64_t{depth} >> std::min(level, maxLevels), 1) * layers;
}

std::optional<std::size_t> Texture::indexOf(Position position, std::uint64_t level) const {
    return indexOf(position, 0, level);
}

std::optional<std::size_t> Texture::indexOf(Position position, std::int64_t slice, std::uint64_t level) const {
    const auto [x, y] = position;
    const auto [columns, rows] = sizeAt(level);
    if (level >= levels || x < 0 || y < 0 || slice < 0 || x >= columns || y >= rows || slice >= slicesAt(level)) {
        return std::nullopt;
    }
    std::size_t index = (slice * rows + y) * columns + x;
    for (std::uint64_t larger = 0; larger < level; ++larger) {
        index += sizeAt(larger)[0] * sizeAt(larger)[1] * slicesAt(larger);
    }
    return index < texels.size() ? std::optional(index) : std::nullopt;
}

double levelOfDetail(const Texture& texture, Point alongX, Point alongY) {
    return levelOfDetailInVolume(texture, {alongX[0], alongX[1]}, {alongY[0], alongY[1]});
}

double levelOfDetailInVolume(const Texture& texture, Point3 alongX, Point3 alongY) {
    const auto inTexels = [&](Point3 step) {
        return std::hypot(std::hypot(step[0] * texture.width, step[1] * texture.height), step[2] * texture.depth);
    };
    return std::log2(std::max(inTexels(alongX), inTexels(alongY)));
}

CubePoint cubePointOf(Point3 direction) {
    // Of two that are as long, the later axis wins.
    std::uint32_t major = 0;
    for (std::uint32_t axis = 1; axis < direction.size(); ++axis) {
        major = std::fabs(direction[axis]) >= std::fabs(direction[major]) ? axis : major;
    }
    const std::uint32_t face = 2 * major + (direction[major] < 0 ? 1 : 0);
    const auto [across, down, out] = cubeFaces[face].seenFromFace(direction);
    return {face, {limited((across / out + 1) / 2, 0, 1), limited((down / out + 1) / 2, 0, 1)}};
}

Point cubeStepOf(Point3 direction, Point3 change) {
    const CubeFace& face = cubeFaces[cubePointOf(direction).face];
    const Point3 at = face.seenFromFace(direction);
    const Point3 by = face.seenFromFace(change);
    const auto stepAlong = [&](std::size_t axis) {
        return (at[2] * by[axis] - at[axis] * by[2]) / (2 * at[2] * at[2]);
    };
    return {stepAlong(0), stepAlong(1)};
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
