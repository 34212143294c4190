#include "core/gpu/replay/sample.h"

#include "core/gpu/replay/interpreted.h"

#include <algorithm>

namespace phiscope::gpu {

Fragments sampleFragments(const Raster& raster, std::uint32_t waveSize) {
    constexpr std::uint32_t across = 5;
    constexpr std::uint32_t stride = 7;
    std::vector<PlacedQuad> quads;
    for (std::uint32_t number = 0; number < across * across; ++number) {
        const std::uint32_t cell = (across * across / 2 + number * stride) % (across * across);
        const Pick pixel{(2 * (cell % across) + 1) * raster.size().width / (2 * across),
                         (2 * (cell / across) + 1) * raster.size().height / (2 * across)};
        for (PlacedQuad& quad : raster.tileAt(pixel, waveSize)) {
            // In a small picture tiles coincide, and a pixel would race with itself.
            if (std::ranges::find(quads, quad.corner, &PlacedQuad::corner) == quads.end()) {
                quads.push_back(std::move(quad));
            }
        }
    }
    return fragmentsOf(quads);
}

std::vector<eval::Varyings> sampleVertices(const Plan& plan, const Shader& shader) {
    constexpr std::uint32_t mostVertices = 512;
    std::vector<eval::Varyings> vertices(std::min(plan.job.draw.value().vertexCount, mostVertices));
    for (std::uint32_t vertex = 0; vertex < vertices.size(); ++vertex) {
        vertices[vertex] = vertexInputs(plan, shader.interface(), vertex);
    }
    return vertices;
}

} // namespace phiscope::gpu
