#include "core/gpu/replay/replay.h"

#include "core/gpu/replay/interpreted.h"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>

namespace phiscope::gpu {
namespace {

/// Each interpolated input times `factor`.
Quad nudged(Quad quad, double factor) {
    for (Quad::Input& input : quad.inputs) {
        for (Texel& lane : input.lanes) {
            std::ranges::for_each(lane, [&](double& number) { number *= input.varying.scalar.isReal() ? factor : 1; });
        }
    }
    for (Texel& lane : quad.fragCoord) {
        std::ranges::for_each(lane, [&](double& number) { number *= factor; });
    }
    return quad;
}

bool areFarApart(const eval::Numbers& a, const eval::Numbers& b) {
    for (unsigned lane = 0; a.shape.kind == eval::Kind::Float && lane < a.shape.lanes; ++lane) {
        if (std::abs(a.asFloat(lane) - b.asFloat(lane)) > nearTolerance * std::max(1.0, std::abs(a.asFloat(lane)))) {
            return true;
        }
    }
    return a.shape.kind != eval::Kind::Float && a != b;
}

void interpretPixel(const ReplayRequest& request, const eval::Resources& resources, eval::RunOptions options,
                    Replay& replay) {
    const Quad& quad = request.quad.value();
    options.recorded = quad.lane;
    const auto run = [&](double factor) {
        eval::Resources own = resources;
        return eval::runQuad(request.module, own, fragmentInputs(nudged(quad, factor)), options)[quad.lane];
    };
    const eval::Outcome outcome = run(1);
    checkOutputs(request, outcome, replay);
    options.recording = nullptr;
    const auto movesWith = [&](double factor) {
        try {
            const eval::Outcome other = run(factor);
            return other.discarded != outcome.discarded ||
                   std::ranges::any_of(other.outputs.locations, [&](const auto& output) {
                       return areFarApart(outcome.outputs.locations.at(output.first), output.second);
                   });
        } catch (const Error&) {
            return true;
        }
    };
    replay.isUnstable = replay.counts.back() > 0 && (movesWith(1 + FLT_EPSILON) || movesWith(1 - FLT_EPSILON));
}

void interpret(const ReplayRequest& request, Replay& replay) {
    const Interface& interface = request.shader.interface();
    const Job& job = request.plan.job;
    eval::RunOptions options = runOptionsFor(request.shader, request.inputs, request.plan);
    options.recording = &replay.recording;
    options.isCancelled = request.isCancelled;
    eval::Resources resources = resourcesOf(request.plan, interface);
    const auto [x, y, z] = request.pick;
    if (interface.stage == Stage::Fragment) {
        interpretPixel(request, resources, options, replay);
    } else if (interface.stage == Stage::Vertex) {
        checkOutputs(request,
                     eval::runVertex(request.module, resources, vertexInputs(request.plan, interface, x), options),
                     replay);
    } else {
        const auto [width, height, depth] = job.workgroup;
        options.workgroup = {x / width, y / height, z / depth};
        options.recorded = (z % depth * height + y % height) * width + x % width;
        const eval::Resources before = resources;
        eval::runWorkgroup(request.module, resources, options);
        checkMemory(request, before, resources, replay);
    }
}

} // namespace

Pick lastPick(const Plan& plan, Stage stage) {
    const Job& job = plan.job;
    if (stage == Stage::Compute) {
        return {job.groups.width * job.workgroup.width - 1, job.groups.height * job.workgroup.height - 1,
                job.groups.depth * job.workgroup.depth - 1};
    }
    const Extent size = job.images[job.draw.value().depthImage].extent;
    return stage == Stage::Vertex ? Pick{job.draw.value().vertexCount - 1} : Pick{size.width - 1, size.height - 1};
}

Replay replay(const ReplayRequest& request) {
    const Pick pick = request.pick;
    const Pick last = lastPick(request.plan, request.shader.stage());
    if (pick.x > last.x || pick.y > last.y || pick.z > last.z) {
        throw CannotRun(fmt::format("the run has no invocation ({}, {}, {}): its last is ({}, {}, {})", pick.x, pick.y,
                                    pick.z, last.x, last.y, last.z));
    }
    if (request.shader.stage() == Stage::Fragment && !request.quad) {
        throw CannotRun(
            fmt::format("no triangle covers the pixel ({}, {}), so the shader does not run there", pick.x, pick.y));
    }
    Replay replay{eval::Recording(request.module)};
    try {
        interpret(request, replay);
    } catch (const Error& error) {
        replay.stop = error.diagnostic();
    }
    return replay;
}

} // namespace phiscope::gpu
