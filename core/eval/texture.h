#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace phiscope::eval {

/// Four floats or integers, whichever the shader's image type says.
using Texel = std::array<std::uint32_t, 4>;
using Point = std::array<double, 2>;
using Position = std::array<std::int64_t, 2>;

/// A coordinate of a volume, or a direction into a cube.
using Point3 = std::array<double, 3>;

/// An image, with the sampler that it is read through.
struct Texture {
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    std::uint32_t levels = 1;
    /// Row after row, slice after slice, and level after level. A line has one row.
    std::vector<Texel> texels;
    /// Between texels and between levels. Otherwise the nearest is taken.
    bool linear = true;
    /// Otherwise coordinates are clamped to the edge.
    bool repeats = true;
    /// The slices of a volume, which shrink from level to level.
    std::uint32_t depth = 1;
    /// The slices of any other image. Those of a cube are its faces +x, -x, +y, -y, +z and -z.
    std::uint32_t layers = 1;
    /// Those of one texel are all alike.
    std::uint32_t samples = 1;

    Position sizeAt(std::uint64_t level) const;
    std::int64_t slicesAt(std::uint64_t level) const;
    /// The texel's place in `texels`, or none if it lies outside.
    std::optional<std::size_t> indexOf(Position position, std::uint64_t level) const;
    std::optional<std::size_t> indexOf(Position position, std::int64_t slice, std::uint64_t level) const;
};

constexpr std::uint32_t facesOfCube = 6;

/// Where and how a texture is sampled.
struct Lookup {
    /// From 0 to 1 across the texture.
    Point point{};
    double level = 0;
    Position offset{};
    /// Makes each texel 1 if this is less than or equal to its first channel, and 0 if not.
    std::optional<double> reference;
    /// Integers cannot be blended.
    bool integers = false;
    /// The layer of an array, or the face of a cube.
    std::int64_t slice = 0;
    /// Filtering goes on across the edges of a cube's faces.
    bool isOfCube = false;
    /// For a volume, from 0 to 1 through its slices.
    std::optional<double> depth;
    std::int64_t depthOffset = 0;
};

/// The level whose texels are as large as a pixel, from the change of the coordinates between pixels.
double levelOfDetail(const Texture& texture, Point alongX, Point alongY);
double levelOfDetailInVolume(const Texture& texture, Point3 alongX, Point3 alongY);

/// Where a direction meets a cube.
struct CubePoint {
    std::uint32_t face = 0;
    Point point{};
};
CubePoint cubePointOf(Point3 direction);
/// How far that point moves on its face as the direction changes a little.
Point cubeStepOf(Point3 direction, Point3 change);

Texel sample(const Texture& texture, const Lookup& lookup);

/// One channel of the four texels that filtering would blend, anticlockwise from the lower left.
Texel gather(const Texture& texture, const Lookup& lookup, unsigned channel);

} // namespace phiscope::eval
