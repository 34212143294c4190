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

/// A 2D image, with the sampler that it is read through.
struct Texture {
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    std::uint32_t levels = 1;
    /// Row after row, and level after level.
    std::vector<Texel> texels;
    /// Between texels and between levels. Otherwise the nearest is taken.
    bool linear = true;
    /// Otherwise coordinates are clamped to the edge.
    bool repeats = true;

    Position sizeAt(std::uint64_t level) const;
    /// The texel's place in `texels`, or none if it lies outside.
    std::optional<std::size_t> indexOf(Position position, std::uint64_t level) const;
};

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
};

/// The level whose texels are as large as a pixel, from the change of the coordinates between pixels.
double levelOfDetail(const Texture& texture, Point alongX, Point alongY);

Texel sample(const Texture& texture, const Lookup& lookup);

/// One channel of the four texels that filtering would blend, anticlockwise from the lower left.
Texel gather(const Texture& texture, const Lookup& lookup, unsigned channel);

} // namespace phiscope::eval
