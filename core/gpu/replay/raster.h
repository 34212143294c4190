#pragma once

#include "core/eval/interpreter.h"
#include "core/gpu/replay/quad.h"

// The inputs of a draw's fragments, worked out with no device.

namespace phiscope::gpu {

struct PlacedQuad {
    /// Its upper left pixel.
    Pick corner;
    Quad quad;
};

/// The lanes of some quads, as `eval::runFragments` takes them.
struct Fragments {
    std::vector<eval::Varyings> inputs;
    std::vector<Pick> pixels;
};

Fragments fragmentsOf(std::span<const PlacedQuad> quads);

/// The pixels that a wave of a size covers: 8x4 for 32.
Extent tileOfWave(std::uint32_t size);

/// Runs a plan's vertex stage in the interpreter, and interpolates what that gives. Each pixel has its nearest
/// fragment. A device would make two quads of one that lies across two triangles, and this makes one.
class Raster {
public:
    /// Throws Error where the vertex stage cannot be run.
    Raster(const Plan& plan, const Shader& fragmentShader);

    [[nodiscard]] Extent size() const { return size_; }
    /// None if no triangle covers any of its pixels.
    [[nodiscard]] std::optional<Quad> quadAt(Pick pixel) const;
    /// Those that are drawn, of the tile that a pixel lies in.
    [[nodiscard]] std::vector<PlacedQuad> tileAt(Pick pixel, std::uint32_t waveSize) const;

private:
    using Weights = std::array<double, 3>;

    enum class Interpolation : std::uint8_t { Perspective, Linear, Flat };

    struct Corner {
        Texel position{};
        /// By input of the fragment shader.
        std::vector<Texel> values;
    };

    struct Triangle {
        std::uint32_t firstCorner = 0;
        /// For each corner, its weight over w as a function of x and y in clip space, and 1.
        std::array<Weights, 3> planes{};
        bool isFrontFacing = true;
    };

    void runVertices(const Job& job);
    void addTriangle(std::uint32_t firstCorner, bool cullsBackFaces);
    [[nodiscard]] Weights weightsAt(const Triangle& triangle, Pick pixel) const;
    [[nodiscard]] double depthOf(const Triangle& triangle, const Weights& weights) const;
    [[nodiscard]] const Triangle* nearestAt(Pick pixel) const;
    void interpolate(const Triangle& triangle, Pick pixel, std::size_t lane, Quad& quad) const;

    static constexpr std::uint32_t binsAcross = 16;

    Extent size_;
    std::vector<Varying> inputs_;
    std::vector<Interpolation> interpolations_;
    std::vector<Corner> corners_;
    std::vector<Triangle> triangles_;
    /// For each cell of a coarse grid over the picture, the triangles that may reach into it.
    std::vector<std::vector<std::uint32_t>> bins_;
};

} // namespace phiscope::gpu
