#pragma once

#include "core/eval/interpreter.h"
#include "core/gpu/job/job.h"

#include <set>

namespace phiscope::blame {

/// Finds the nearest triangle at each pixel, and gives the fragments their inputs. Nothing is clipped: a triangle with
/// a corner behind the eye is left out.
class Raster {
public:
    /// `vertices` is a list of triangles, and must outlive it. The locations in `flat` are not interpolated.
    Raster(std::span<const eval::Varyings* const> vertices, gpu::Extent size, bool cullsBackFaces,
           std::set<std::uint32_t> flat);

    [[nodiscard]] bool covers(std::uint32_t x, std::uint32_t y) const;

    /// The quad whose upper left pixel this is, or none if it is all empty. An empty pixel of it is a helper.
    [[nodiscard]] std::optional<std::array<eval::Varyings, 4>> quadAt(std::uint32_t left, std::uint32_t top) const;

private:
    struct Corner {
        double x = 0;
        double y = 0;
        double depth = 0;
        double inverseW = 0;
    };

    struct Triangle {
        std::array<Corner, 3> corners;
        std::size_t firstVertex = 0;
        /// Twice its area, and negative if it faces the front.
        double area = 0;

        [[nodiscard]] std::array<double, 3> weightsAt(std::uint32_t x, std::uint32_t y) const;
        [[nodiscard]] double blend(const std::array<double, 3>& weights, double Corner::* member) const;
    };

    struct Pixel {
        std::optional<std::size_t> triangle;
        double depth = 1;
    };

    void draw(const Triangle& triangle);
    [[nodiscard]] eval::Varyings fragmentAt(const Triangle& triangle, std::uint32_t x, std::uint32_t y) const;

    std::span<const eval::Varyings* const> vertices_;
    gpu::Extent size_;
    std::set<std::uint32_t> flat_;
    std::vector<Triangle> triangles_;
    std::vector<Pixel> pixels_;
};

} // namespace phiscope::blame
