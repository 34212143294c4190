#include "core/reduce/pinned.h"

#include "core/gpu/verdict/builds.h"

namespace phiscope::reduce {
namespace {

/// The pinned invocation, its neighbours, and a few from further off: those that it is likely to race with.
std::vector<std::uint32_t> companionsOf(std::uint32_t invocation, std::size_t all, std::size_t groupSize) {
    constexpr std::uint32_t nearby = 8;
    constexpr std::uint32_t faraway = 3;
    std::set<std::uint32_t> chosen;
    for (std::uint32_t at = 0; at < nearby; ++at) {
        chosen.insert(static_cast<std::uint32_t>((invocation - invocation % nearby + at) % all));
    }
    for (std::uint32_t at = 1; at <= faraway; ++at) {
        chosen.insert(
            static_cast<std::uint32_t>((invocation + (at == 1 ? groupSize : at * all / (faraway + 1))) % all));
    }
    return {chosen.begin(), chosen.end()};
}

} // namespace

Pinned::Pinned(gpu::Plan plan, gpu::EntryChoice entry, gpu::Inputs inputs, blame::Machine::Kind machine,
               const blame::Options& options)
    : plan_(std::move(plan)), entry_(std::move(entry)), inputs_(std::move(inputs)), options_(options),
      machine_(machine, options) {}

gpu::Shader Pinned::shaderOf(const spirv::Module& module) const {
    try {
        return gpu::specialized(module, gpu::counterpartOf(entry_, module), gpu::specValuesOf(inputs_));
    } catch (const Error& error) {
        throw gpu::CannotRun(error.what());
    }
}

Observed Pinned::observe(const spirv::Module& module, std::array<std::uint32_t, 3> invocation) {
    Observed observed{shaderOf(module), plan_};
    if (const gpu::Interface& interface = observed.shader.interface(); interface.stage == gpu::Stage::Compute) {
        observed.plan.job.workgroup = interface.workgroup;
        observed.plan.job.groups = interface.knowsItsWorkgroup ? plan_.job.groups : gpu::Extent();
    }
    const gpu::Job job = gpu::jobFor(observed.plan, observed.shader);
    blame::InterpretOptions how{.locatesStop = false};
    how.stepLimit = stepLimit_.value_or(how.stepLimit);
    observed.run = machine_.run(job, how);
    if (observed.run.stop) {
        throw gpu::CannotRun(observed.run.stop->message);
    }
    stepLimit_ = stepLimit_.value_or(2 * observed.run.longest + 200'000);
    const gpu::Extent all = blame::invocationsOf(job);
    observed.invocation = {invocation[0] % all.width, invocation[1] % all.height, invocation[2] % all.depth};
    return observed;
}

void Pinned::trace(Observed& observed) {
    const gpu::Job job = gpu::plainJobFor(observed.plan, observed.shader);
    const gpu::Extent all = blame::invocationsOf(job);
    const std::uint32_t pinned = blame::numberOfInvocation(all, observed.invocation);
    const std::vector<std::uint32_t> invocations = companionsOf(pinned, all.count(), job.workgroup.width);
    observed.script = std::make_unique<blame::LogScript>(observed.shader, blame::Detail::Computed);
    auto traces =
        blame::traceInvocations(observed.plan, *observed.script, machine_, invocations, observed.run.generousLimit());
    std::vector<TracedInvocation> traced;
    for (std::size_t at = 0; at < traces.size(); ++at) {
        if (const std::optional<blame::Trace>& trace = traces[at]) {
            traced.push_back({*trace, job.draw ? invocations[at] : blame::workgroupOf(job, invocations[at])});
        }
    }
    observed.flaws = flawsOf(traced);
    if (std::optional<blame::Trace>& own = traces[std::ranges::find(invocations, pinned) - invocations.begin()]) {
        observed.trace = std::make_unique<blame::Trace>(std::move(*own));
    }
}

void Pinned::runBuildsOnDevice(const spirv::Module& original) {
    blame::Machine& device = device_.emplace(blame::Machine::Kind::Device, options_);
    machine_.setSubgroupSize(device.run(gpu::jobFor(plan_, shaderOf(original))).outcome.subgroupSize);
}

std::optional<blame::Finding> Pinned::compare(Observed& observed, const spirv::Module& build) {
    const gpu::Shader shader = shaderOf(build);
    blame::Machine& machine = device_ ? *device_ : machine_;
    const blame::Run run = machine.run(gpu::jobFor(observed.plan, shader), {.stepLimit = observed.run.generousLimit()});
    const std::optional<std::string> symptom = blame::symptomOf(observed.plan, observed.run, run);
    blame::Suspects suspects;
    if (!symptom || blame::examine(observed.plan, {observed.shader, machine_, observed.run}, {shader, machine, run},
                                   {.symptom = *symptom}, suspects)) {
        return std::nullopt;
    }
    blame::Finding finding = suspects.conclude(observed.shader.module(), build);
    observed.invocation = finding.invocation;
    return finding;
}

} // namespace phiscope::reduce
