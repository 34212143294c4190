#include "core/eval/interpreter.h"

#include "core/base/diagnostic.h"
#include "core/eval/invocation.h"
#include "core/eval/recorder.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::eval {
namespace {

using State = Invocation::State;

constexpr std::uint32_t maxWorkgroup = 4096;

bool runThoseReady(std::span<Invocation> group, Invocation* recorded) {
    bool any = false;
    for (Invocation& invocation : group) {
        any = any || invocation.state() == State::Ready;
        try {
            invocation.run();
        } catch (const Error&) {
            // The one that is being debugged has its turn still, and most often meets the same fault itself.
            if (recorded != nullptr && recorded > &invocation) {
                recorded->run();
            }
            throw;
        }
    }
    return any;
}

/// Those earliest in the text go first, so that fragments which took different branches meet again after them.
bool runDerivatives(std::span<Invocation> quad) {
    std::map<std::vector<std::uint64_t>, std::vector<Invocation*>> waiting;
    for (Invocation& invocation : quad) {
        if (invocation.state() == State::NeedsQuad) {
            waiting[invocation.position()].push_back(&invocation);
        }
    }
    if (waiting.empty()) {
        return false;
    }
    for (Invocation* invocation : waiting.begin()->second) {
        invocation->runInQuad(quad);
    }
    return true;
}

bool passBarrier(std::span<Invocation> group) {
    bool any = false;
    for (Invocation& invocation : group) {
        if (invocation.state() == State::AtBarrier) {
            invocation.passBarrier();
            any = true;
        }
    }
    return any;
}

std::vector<Outcome> runTogether(const Program& program, Resources& resources, std::span<const Varyings> inputs,
                                 const RunOptions& options) {
    Machine machine{program, Memory(program.module, program.layouts, resources), options};
    machine.memory.reserve(inputs.size() * program.cellCount() * sizeof(Cell));
    std::optional<Recorder> recorder;
    if (options.recording != nullptr) {
        recorder.emplace(*options.recording, program.layouts);
    }
    std::vector<Invocation> group;
    group.reserve(inputs.size());
    for (const Varyings& each : inputs) {
        group.emplace_back(machine, each, recorder && group.size() == options.recorded ? &*recorder : nullptr);
    }
    Invocation* const recorded = recorder && options.recorded < group.size() ? &group[options.recorded] : nullptr;
    while (runThoseReady(group, recorded) || runDerivatives(group) || passBarrier(group)) {
    }
    if (recorder) {
        recorder->end();
    }
    std::vector<Outcome> outcomes(group.size());
    std::ranges::transform(group, outcomes.begin(), &Invocation::outcome);
    return outcomes;
}

std::vector<Varyings> workgroupInputs(const Program& program, const RunOptions& options) {
    const auto [width, height, depth] = program.workgroupSize();
    const double size = static_cast<double>(width) * height * depth;
    if (size < 1 || size > maxWorkgroup) {
        throw Error(fmt::format("the workgroup is {}x{}x{}, and the interpreter runs from 1 to {} invocations", width,
                                height, depth, maxWorkgroup));
    }
    const auto vector = [](std::array<std::uint32_t, 3> axes) {
        return Numbers::integers({axes[0], axes[1], axes[2]});
    };
    const auto [x, y, z] = options.workgroup;
    std::vector<Varyings> inputs;
    for (std::uint32_t index = 0; index < size; ++index) {
        using enum spv::BuiltIn;
        const std::array place{index % width, index / width % height, index / width / height};
        inputs.push_back({.builtIns = {{LocalInvocationId, vector(place)},
                                       {GlobalInvocationId,
                                        vector({x * width + place[0], y * height + place[1], z * depth + place[2]})},
                                       {LocalInvocationIndex, Numbers::integers({index})},
                                       {WorkgroupId, vector(options.workgroup)},
                                       {NumWorkgroups, vector(options.workgroupCount)},
                                       {SubgroupId, Numbers::integers({index})},
                                       {SubgroupSize, Numbers::integers({1})},
                                       {NumSubgroups, Numbers::integers({static_cast<std::int64_t>(size)})}}});
    }
    return inputs;
}

} // namespace

void runWorkgroup(const ir::Module& module, Resources& resources, const RunOptions& options) {
    const Program program(module, spv::ExecutionModel::GLCompute, options);
    runTogether(program, resources, workgroupInputs(program, options), options);
}

Outcome runVertex(const ir::Module& module, Resources& resources, const Varyings& inputs, const RunOptions& options) {
    const Program program(module, spv::ExecutionModel::Vertex, options);
    return runTogether(program, resources, std::span(&inputs, 1), options).front();
}

std::array<Outcome, 4> runQuad(const ir::Module& module, Resources& resources, const std::array<Varyings, 4>& inputs,
                               const RunOptions& options) {
    const Program program(module, spv::ExecutionModel::Fragment, options);
    std::array<Outcome, 4> outcomes;
    std::ranges::move(runTogether(program, resources, inputs, options), outcomes.begin());
    return outcomes;
}

} // namespace phiscope::eval
