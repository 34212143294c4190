#include "core/gpu/replay/replay.h"

#include "core/gpu/replay/interpreted.h"
#include "core/gpu/replay/raster.h"

#include <fmt/format.h>

#include <bit>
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

/// The tile around the pixel. Its own quad is as the device had it, and the others are only company.
Fragments waveAround(const ReplayRequest& request, std::uint32_t size, std::size_t& ownQuad) {
    std::vector<PlacedQuad> quads;
    try {
        quads = Raster(request.plan, request.shader).tileAt(request.pick, size);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a paired vertex shader may be beyond the interpreter
    }
    const Pick corner{request.pick.x & ~1U, request.pick.y & ~1U};
    auto own = std::ranges::find(quads, corner, &PlacedQuad::corner);
    if (own == quads.end()) {
        own = quads.insert(quads.end(), {corner});
    }
    const std::array<bool, 4> helpers = own->quad.helpers;
    own->quad = request.quad.value();
    own->quad.helpers = helpers;
    own->quad.helpers[own->quad.lane] = false;
    ownQuad = static_cast<std::size_t>(own - quads.begin());
    return fragmentsOf(quads);
}

void interpretPixel(const ReplayRequest& request, const eval::Resources& resources, eval::RunOptions options,
                    Replay& replay) {
    const Quad& quad = request.quad.value();
    std::size_t ownQuad = 0;
    Fragments wave = waveAround(request, options.subgroupSize, ownQuad);
    replay.invocations = wave.pixels;
    options.recorded = static_cast<std::uint32_t>(4 * ownQuad) + quad.lane;
    const auto run = [&] {
        eval::Resources own = resources;
        return eval::runFragments(request.module, own, wave.inputs, options)[options.recorded];
    };
    const eval::Outcome outcome = run();
    replay.discarded = outcome.discarded;
    if (replay.hasOtherWaves) {
        return;
    }
    checkOutputs(request, outcome, replay);

    options.recording = nullptr;
    options.wave = nullptr;
    options.hazards = nullptr;
    options.activity = nullptr;
    const auto movesWith = [&](double factor) {
        std::ranges::move(fragmentInputs(nudged(quad, factor)), &wave.inputs[4 * ownQuad]);
        try {
            const eval::Outcome other = run();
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

void interpretVertex(const ReplayRequest& request, eval::Resources& resources, eval::RunOptions options,
                     Replay& replay) {
    options.recorded = request.pick.x % options.subgroupSize;
    const std::uint32_t first = request.pick.x - options.recorded;
    const std::uint32_t end = std::min(first + options.subgroupSize, request.plan.job.draw.value().vertexCount);
    std::vector<eval::Varyings> inputs;
    for (std::uint32_t vertex = first; vertex < end; ++vertex) {
        inputs.push_back(vertexInputs(request.plan, request.shader.interface(), vertex));
        replay.invocations.push_back({vertex});
    }
    const std::vector<eval::Outcome> outcomes = eval::runVertices(request.module, resources, inputs, options);
    if (!replay.hasOtherWaves) {
        checkOutputs(request, outcomes[options.recorded], replay);
    }
}

void interpretWorkgroup(const ReplayRequest& request, eval::Resources& resources, eval::RunOptions options,
                        Replay& replay) {
    const auto [x, y, z] = request.pick;
    const Extent size = request.plan.job.workgroup;
    options.workgroup = {x / size.width, y / size.height, z / size.depth};
    options.recorded = (z % size.depth * size.height + y % size.height) * size.width + x % size.width;
    for (std::uint32_t index = 0; index < size.count(); ++index) {
        replay.invocations.push_back(pickOf({.workgroup = options.workgroup, .invocation = index}, size));
    }
    const eval::Resources before = resources;
    eval::runWorkgroup(request.module, resources, options);
    if (!replay.hasOtherWaves) {
        checkMemory(request, before, resources, replay);
    }
}

void interpret(const ReplayRequest& request, Replay& replay) {
    const std::uint32_t onDevice = request.outcome.subgroupSize;
    eval::RunOptions options = runOptionsFor(request.shader, request.inputs, request.plan);
    options.recording = &replay.recording;
    options.wave = &replay.wave;
    options.hazards = &replay.hazards;
    options.activity = &replay.activity;
    options.isCancelled = request.isCancelled;
    options.subgroupSize =
        request.subgroupSize != 0 ? request.subgroupSize : usualWaveSize(request.module, request.plan, onDevice);
    replay.hasOtherWaves = onDevice != 0 && onDevice != options.subgroupSize && seesItsWave(request.module);
    eval::Resources resources = resourcesOf(request.plan, request.shader.interface());
    switch (request.shader.stage()) {
    case Stage::Fragment: return interpretPixel(request, resources, options, replay);
    case Stage::Vertex: return interpretVertex(request, resources, options, replay);
    case Stage::Compute: return interpretWorkgroup(request, resources, options, replay);
    }
}

bool tellsOfSubgroup(spv::BuiltIn builtIn) {
    using enum spv::BuiltIn;
    constexpr std::array all{SubgroupSize,   SubgroupLocalInvocationId,
                             SubgroupId,     NumSubgroups,
                             SubgroupEqMask, SubgroupLtMask,
                             SubgroupLeMask, SubgroupGeMask,
                             SubgroupGtMask};
    return std::ranges::find(all, builtIn) != all.end();
}

} // namespace

bool seesItsWave(const ir::Module& module) {
    for (ir::ValueId value(0); value.index < module.valueCount(); ++value.index) {
        const ir::Instruction instruction = module[value];
        const bool isGlobalVariable = instruction.flags.global && instruction.op == ir::Op::Variable;
        if (ir::isSubgroupOp(instruction.op) ||
            (isGlobalVariable && tellsOfSubgroup(module.decorations(value).builtIn.value_or(spv::BuiltIn::Max)))) {
            return true;
        }
    }
    return false;
}

std::uint32_t usualWaveSize(const ir::Module& module, const Plan& plan, std::uint32_t onDevice) {
    constexpr std::size_t smallest = 4;
    if (seesItsWave(module)) {
        return onDevice != 0 ? onDevice : eval::usualSubgroupSize;
    }
    const std::size_t invocations = plan.job.draw ? eval::usualSubgroupSize : plan.job.workgroup.count();
    return std::bit_ceil(
        static_cast<std::uint32_t>(std::clamp<std::size_t>(invocations, smallest, eval::usualSubgroupSize)));
}

Pick pickOf(const eval::Occurrence& occurrence, Extent workgroup) {
    const auto [width, height, depth] = workgroup;
    const std::uint32_t index = occurrence.invocation;
    return {occurrence.workgroup[0] * width + index % width, occurrence.workgroup[1] * height + index / width % height,
            occurrence.workgroup[2] * depth + index / width / height};
}

std::string nameOf(Pick pick, Stage stage) {
    switch (stage) {
    case Stage::Fragment: return fmt::format("pixel ({}, {})", pick.x, pick.y);
    case Stage::Vertex: return fmt::format("vertex {}", pick.x);
    case Stage::Compute: break;
    }
    return fmt::format("invocation ({}, {}, {})", pick.x, pick.y, pick.z);
}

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
