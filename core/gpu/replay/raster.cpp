// Weights are found in homogeneous coordinates, so a triangle that reaches behind the eye needs no clipping.

#include "core/gpu/replay/raster.h"

#include "core/gpu/replay/interpreted.h"
#include "core/translation.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace phiscope::gpu {
namespace {

Pick pixelOfLane(Pick corner, std::uint32_t lane) {
    return {corner.x + lane % 2, corner.y + lane / 2};
}

/// On the variable, or on the member of its block.
bool isDecorated(const spirv::Module& module, const Varying& varying, spv::Decoration kind) {
    if (module.findDecoration(varying.variable, kind) != nullptr) {
        return true;
    }
    const spirv::Id block = module.find(module.find(varying.variable)->type())->operand(1);
    return !varying.indices.empty() && module.findDecoration(block, kind, varying.indices.front()) != nullptr;
}

} // namespace

Fragments fragmentsOf(std::span<const PlacedQuad> quads) {
    Fragments fragments;
    for (const auto& [corner, quad] : quads) {
        std::ranges::move(fragmentInputs(quad), std::back_inserter(fragments.inputs));
        for (std::uint32_t lane = 0; lane < quad.helpers.size(); ++lane) {
            fragments.pixels.push_back(pixelOfLane(corner, lane));
        }
    }
    return fragments;
}

Extent tileOfWave(std::uint32_t size) {
    const std::uint32_t lanes = std::max(size, 4U);
    const std::uint32_t height = 1U << (static_cast<unsigned>(std::countr_zero(lanes)) / 2);
    return {lanes / height, height};
}

Raster::Raster(const Plan& plan, const Shader& fragmentShader)
    : size_(plan.job.images[plan.job.draw.value().depthImage].extent), bins_(std::size_t{binsAcross} * binsAcross) {
    for (const Varying& varying : fragmentShader.interface().inputs) {
        if (varying.isBuiltIn()) {
            continue;
        }
        inputs_.push_back(varying);
        if (!varying.scalar.isReal() || isDecorated(fragmentShader.module(), varying, spv::Decoration::Flat)) {
            interpolations_.push_back(Interpolation::Flat);
        } else if (isDecorated(fragmentShader.module(), varying, spv::Decoration::NoPerspective)) {
            interpolations_.push_back(Interpolation::Linear);
        } else {
            interpolations_.push_back(Interpolation::Perspective);
        }
    }
    runVertices(plan.job);
    for (std::uint32_t first = 0; first + 3 <= corners_.size(); first += 3) {
        addTriangle(first, plan.job.draw.value().cullsBackFaces);
    }
}

void Raster::runVertices(const Job& job) {
    const Program& program = *std::ranges::find(job.programs, Stage::Vertex, &Program::stage);
    const Shader shader(program.words, {program.entry, Stage::Vertex}, Shader::Origin::Emitter);
    const Translation translation =
        translate(std::make_shared<spirv::Module>(program.words), {.entryPoint = program.entry});
    std::vector<eval::Varyings> vertices;
    for (std::uint32_t vertex = 0; vertex < job.draw.value().vertexCount; ++vertex) {
        vertices.push_back(vertexInputs(job, shader.interface(), vertex));
    }
    const bool readsResources = !shader.interface().resources.empty() || shader.interface().pushConstants;
    eval::Resources resources = readsResources ? resourcesOf(job) : eval::Resources();
    const eval::RunOptions options{.entryPoint = program.entry, .subgroupSize = eval::usualSubgroupSize};
    for (eval::Outcome& outcome : eval::runVertices(translation.ir, resources, vertices, options)) {
        Corner& corner = corners_.emplace_back();
        corner.position = numbersOfOutput(outcome.outputs.builtIns[spv::BuiltIn::Position], {});
        for (const Varying& input : inputs_) {
            const Texel whole = numbersOfOutput(outcome.outputs.locations[input.location], input.scalar);
            std::copy(whole.begin() + std::min(input.component, 3U), whole.end(), corner.values.emplace_back().begin());
        }
    }
}

void Raster::addTriangle(std::uint32_t firstCorner, bool cullsBackFaces) {
    const auto pointOf = [&](std::uint32_t corner) {
        const Texel& position = corners_[firstCorner + corner % 3].position;
        return scene::Vec3{position[0], position[1], position[3]};
    };
    const double determinant = scene::dot(pointOf(0), scene::cross(pointOf(1), pointOf(2)));
    // With y downwards, a triangle that runs anticlockwise has a negative one.
    Triangle triangle{.firstCorner = firstCorner, .isFrontFacing = determinant < 0};
    if (!std::isnormal(determinant) || (cullsBackFaces && !triangle.isFrontFacing)) {
        return;
    }
    std::array<std::uint32_t, 2> low{binsAcross - 1, binsAcross - 1};
    std::array<std::uint32_t, 2> high{};
    for (std::uint32_t corner = 0; corner < 3; ++corner) {
        std::ranges::transform(scene::cross(pointOf(corner + 1), pointOf(corner + 2)), triangle.planes[corner].begin(),
                               [&](double part) { return part / determinant; });
        const scene::Vec3 point = pointOf(corner);
        for (std::size_t axis = 0; axis < low.size(); ++axis) {
            const bool isBehindEye = point[2] <= 0;
            const double place = isBehindEye ? 0 : (point[axis] / point[2] + 1) / 2 * binsAcross;
            const auto bin = static_cast<std::uint32_t>(std::clamp<double>(place, 0, binsAcross - 1));
            low[axis] = std::min(low[axis], bin);
            high[axis] = isBehindEye ? binsAcross - 1 : std::max(high[axis], bin);
        }
    }
    for (std::uint32_t row = low[1]; row <= high[1]; ++row) {
        for (std::uint32_t column = low[0]; column <= high[0]; ++column) {
            bins_[row * binsAcross + column].push_back(static_cast<std::uint32_t>(triangles_.size()));
        }
    }
    triangles_.push_back(triangle);
}

Raster::Weights Raster::weightsAt(const Triangle& triangle, Pick pixel) const {
    const scene::Vec3 centre{(2.0 * pixel.x + 1) / size_.width - 1, (2.0 * pixel.y + 1) / size_.height - 1, 1};
    Weights weights{};
    std::ranges::transform(triangle.planes, weights.begin(),
                           [&](const Weights& plane) { return scene::dot(plane, centre); });
    return weights;
}

double Raster::depthOf(const Triangle& triangle, const Weights& weights) const {
    double depth = 0;
    for (std::uint32_t corner = 0; corner < weights.size(); ++corner) {
        depth += weights[corner] * corners_[triangle.firstCorner + corner].position[2];
    }
    return depth;
}

const Raster::Triangle* Raster::nearestAt(Pick pixel) const {
    // So that rounding leaves no gap along the edge between two triangles.
    constexpr double slack = 1e-9;
    if (pixel.x >= size_.width || pixel.y >= size_.height) {
        return nullptr;
    }
    const auto binAlong = [](std::uint32_t place, std::uint32_t side) {
        return (2 * place + 1) * binsAcross / (2 * side);
    };
    const Triangle* nearest = nullptr;
    double nearestDepth = 1 + slack;
    for (const std::uint32_t index :
         bins_[binAlong(pixel.y, size_.height) * binsAcross + binAlong(pixel.x, size_.width)]) {
        const Weights weights = weightsAt(triangles_[index], pixel);
        const double depth = depthOf(triangles_[index], weights);
        if (std::ranges::min(weights) >= -slack && depth >= -slack && depth <= nearestDepth) {
            nearest = &triangles_[index];
            nearestDepth = depth;
        }
    }
    return nearest;
}

void Raster::interpolate(const Triangle& triangle, Pick pixel, std::size_t lane, Quad& quad) const {
    const Weights weights = weightsAt(triangle, pixel);
    const double inverseW = weights[0] + weights[1] + weights[2];
    quad.fragCoord[lane] = {pixel.x + 0.5, pixel.y + 0.5, depthOf(triangle, weights), inverseW};
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
        Texel& value = quad.inputs[input].lanes[lane];
        if (interpolations_[input] == Interpolation::Flat) {
            value = corners_[triangle.firstCorner].values[input];
            continue;
        }
        for (std::uint32_t at = 0; at < weights.size(); ++at) {
            const Corner& corner = corners_[triangle.firstCorner + at];
            const bool isLinear = interpolations_[input] == Interpolation::Linear;
            const double weight = isLinear ? weights[at] * corner.position[3] : weights[at] / inverseW;
            for (std::size_t component = 0; component < value.size(); ++component) {
                value[component] += weight * corner.values[input][component];
            }
        }
    }
}

std::optional<Quad> Raster::quadAt(Pick pixel) const {
    const Pick corner{pixel.x & ~1U, pixel.y & ~1U};
    std::array<const Triangle*, 4> covering{};
    const Triangle* any = nullptr;
    for (std::uint32_t lane = 0; lane < covering.size(); ++lane) {
        covering[lane] = nearestAt(pixelOfLane(corner, lane));
        any = any != nullptr ? any : covering[lane];
    }
    if (any == nullptr) {
        return std::nullopt;
    }
    Quad quad{.frontFacing = any->isFrontFacing, .lane = pixel.y % 2 * 2 + pixel.x % 2};
    for (const Varying& input : inputs_) {
        quad.inputs.push_back({input});
    }
    for (std::uint32_t lane = 0; lane < covering.size(); ++lane) {
        quad.helpers[lane] = covering[lane] == nullptr;
        interpolate(quad.helpers[lane] ? *any : *covering[lane], pixelOfLane(corner, lane), lane, quad);
    }
    return quad;
}

std::vector<PlacedQuad> Raster::tileAt(Pick pixel, std::uint32_t waveSize) const {
    const Extent tile = tileOfWave(waveSize);
    std::vector<PlacedQuad> quads;
    for (std::uint32_t down = 0; down < tile.height; down += 2) {
        for (std::uint32_t across = 0; across < tile.width; across += 2) {
            const Pick corner{pixel.x - pixel.x % tile.width + across, pixel.y - pixel.y % tile.height + down};
            if (std::optional<Quad> quad = quadAt(corner)) {
                quads.push_back({corner, std::move(*quad)});
            }
        }
    }
    return quads;
}

} // namespace phiscope::gpu
