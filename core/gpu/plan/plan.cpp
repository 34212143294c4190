#include "core/gpu/plan/plan.h"

#include "core/gpu/inputs/guess.h"
#include "core/gpu/patch/recorder.h"
#include "core/gpu/plan/plan_parts.h"
#include "core/gpu/reflect/types.h"
#include "core/spirv/program_kind.h"

#include <fmt/format.h>

namespace phiscope::gpu {
namespace {

using enum spv::Op;

/// Enough workgroups to cover the first storage image, or else an array of no stated length.
Extent countGroups(const Interface& interface, const Inputs& inputs, const Plan& plan) {
    if (inputs.groups && !inputs.oneWorkgroup) {
        return *inputs.groups;
    }
    if (inputs.oneWorkgroup || !interface.knowsItsWorkgroup) {
        return {};
    }
    const std::uint32_t elements = longestGivenArray(interface, inputs).value_or(runtimeArrayLength);
    const auto picture = std::ranges::find_if(plan.outputs, &Output::isImage);
    const Extent work = picture != plan.outputs.end() ? plan.job.images[picture->index].extent : Extent{elements};
    const auto cover = [](std::uint32_t items, std::uint32_t size) { return (items - 1) / std::max(size, 1U) + 1; };
    return {cover(work.width, interface.workgroup.width), cover(work.height, interface.workgroup.height),
            cover(work.depth, interface.workgroup.depth)};
}

Guess groupsGuess(Extent groups, bool isChosen) {
    return {.key = {InputKind::Groups},
            .group = "dispatch",
            .name = "workgroups",
            .type = "uvec3",
            .meaning = "enough for the data",
            .scalar = {Numeric::Uint, 32},
            .rows = 3,
            .value = {static_cast<double>(groups.width), static_cast<double>(groups.height),
                      static_cast<double>(groups.depth)},
            .minimum = 1,
            .maximum = 64,
            .edited = isChosen};
}

/// Records each vertex's outputs, since a picture shows only those that land on it.
void captureVertices(const Plan& plan, const Shader& build, Patch& patch) {
    const spirv::Module& module = build.module();
    std::vector<std::pair<const Varying*, std::uint32_t>> places;
    std::uint32_t stride = 0;
    for (const Varying& wanted : plan.captured) {
        for (const Varying& output : build.interface().outputs) {
            if (std::tie(output.location, output.component, output.count) ==
                std::tie(wanted.location, wanted.component, wanted.count)) {
                places.emplace_back(&output, stride);
            }
        }
        stride += wanted.count;
    }
    // An output that is never written would be recorded as anything.
    patch.moveToEntry();
    for (const auto& [output, offset] : places) {
        if (definitionOf(module, output->variable).operands().size() == 1 && output->scalar.bits >= 32) {
            patch.statement(OpStore,
                            {pointerTo(patch, *output, spv::StorageClass::Output), patch.splat(output->type, 0)});
        }
    }
    Recorder recorder(patch, plan.captureSlot);
    const spirv::FunctionId main = module.functionOf(module.definition(build.entry().function));
    forEachInstruction(module, {&main, 1}, [&](spirv::InstructionId id, const spirv::Instruction& instruction) {
        if (instruction.opcode() == OpReturn) {
            patch.moveBefore(id);
            const spirv::Id vertex = patch.loadBuiltIn(spv::BuiltIn::VertexIndex, patch.uintType());
            const spirv::Id base = patch.value(OpIMul, patch.uintType(), {vertex, patch.uintConstant(stride)});
            for (const auto& [output, offset] : places) {
                const spirv::Id pointer = pointerTo(patch, *output, spv::StorageClass::Output);
                recorder.storeVector(base, offset, patch.value(OpLoad, output->type, {pointer}),
                                     vectorType(module, output->type).value());
            }
        }
    });
}

Job assembleJob(const Plan& plan, const Shader& build, const Instrument& instrument) {
    Job job = plan.job;
    Patch patch(build.module(), build.entry());
    rebind(plan, build, patch);
    instrument(patch, job);
    job.programs.push_back({build.stage(), patch.finish(), build.entry().name});
    return job;
}

} // namespace

Plan makePlan(const Shader& shader, const Inputs& inputs) {
    const auto [width, height, depth] = inputs.size;
    if (std::min(width, height) < 1 || std::max(width, height) > Inputs::maxSide) {
        throw CannotRun(fmt::format("a picture's sides must be from 1 to {} pixels", Inputs::maxSide));
    }
    if (inputs.groups &&
        static_cast<double>(inputs.groups->width) * inputs.groups->height * inputs.groups->depth > Inputs::maxGroups) {
        throw CannotRun(fmt::format("a dispatch may have {} workgroups", Inputs::maxGroups));
    }
    Plan plan;
    planResources(shader, inputs, plan);
    if (shader.stage() == Stage::Compute) {
        plan.job.workgroup = shader.interface().workgroup;
        // A program that was not written as a shader runs once.
        if (spirv::programKindOf(shader.module()) == spirv::ProgramKind::Shader) {
            plan.job.groups = countGroups(shader.interface(), inputs, plan);
            plan.guesses.push_back(groupsGuess(plan.job.groups, inputs.groups && !inputs.oneWorkgroup));
        }
    } else {
        planDraw(shader, inputs, plan);
    }
    return plan;
}

Contents contentsOf(const Plan& plan, const Output& output) {
    if (output.rows > 1) {
        return Contents(
            Series{.stride = output.stride, .count = output.rows, .element = output.layout.fields, .isArray = true});
    }
    return {output.layout, plan.job.buffers.at(output.index).bytes.size()};
}

void rebind(const Plan& plan, const Shader& shader, Patch& patch) {
    for (const Resource& resource : shader.interface().resources) {
        const auto slot = plan.boundAt.find(resource.key);
        if (slot == plan.boundAt.end()) {
            throw CannotRun(fmt::format("it uses {}, which the original does not", resource.name));
        }
        for (const auto& [kind, value] : {std::pair(spv::Decoration::DescriptorSet, slot->second.set),
                                          std::pair(spv::Decoration::Binding, slot->second.binding)}) {
            if (const spirv::Decoration* decoration = shader.module().findDecoration(resource.variable, kind)) {
                patch.rewrite(decoration->operands[0], value);
            }
        }
    }
}

Job jobFor(const Plan& plan, const Shader& build, const Instrument& instrument) {
    return assembleJob(plan, build, [&](Patch& patch, Job& job) {
        if (!plan.captured.empty()) {
            captureVertices(plan, build, patch);
        }
        if (instrument) {
            instrument(patch, job);
        }
    });
}

Job plainJobFor(const Plan& plan, const Shader& build) {
    return assembleJob(plan, build, [](Patch&, Job&) {});
}

std::map<Slot, Words> runWorkgroup(const Runner& runner, const Shader& shader, std::map<Slot, Words> buffers) {
    if (shader.stage() != Stage::Compute) {
        throw CannotRun("only a compute shader has workgroups");
    }
    const Plan plan = makePlan(shader, {.buffers = buffers, .oneWorkgroup = true, .zeroesRest = true});
    const Outcome outcome = runner(jobFor(plan, shader));
    for (const auto& [key, slot] : plan.boundAt) {
        const auto given = buffers.find(key.slot);
        if (given != buffers.end() && key.kind == DescriptorKind::StorageBuffer) {
            const Binding& binding = *std::ranges::find(plan.job.bindings, slot, &Binding::slot);
            const Bytes& bytes = outcome.buffers.at(binding.resources.front());
            std::ranges::copy_n(bytes.begin(),
                                static_cast<std::ptrdiff_t>(std::min(bytes.size(), given->second.size() * 4)),
                                reinterpret_cast<std::uint8_t*>(given->second.data()));
        }
    }
    return buffers;
}

} // namespace phiscope::gpu
