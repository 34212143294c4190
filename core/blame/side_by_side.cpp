#include "core/blame/side_by_side.h"

#include "core/blame/examine.h"
#include "core/blame/lineup.h"
#include "core/blame/pairing.h"
#include "core/translation.h"

namespace phiscope::blame {
namespace {

using Time = SideBySide::Time;

/// For each event of a trace, the recording's moment at which it is done; for one that has no IR, that of the last
/// before it.
std::vector<Time> momentsOfEvents(const Trace& trace, const eval::Recording& recording) {
    const ir::Module& module = recording.module();
    // An instruction may have become several values, and the last of them ends each of its runs.
    std::vector<ir::ValueId> firstValue(trace.script->module().instructions().size());
    std::vector<std::vector<Time>> runs(firstValue.size());
    for (Time time = 0; time < recording.moments().size(); ++time) {
        const eval::Moment& moment = recording.moments()[time];
        const spirv::InstructionId origin =
            moment.kind == eval::Moment::Kind::Instruction ? module[moment.value].origin : spirv::InstructionId();
        if (!origin) {
            continue;
        }
        ir::ValueId& first = firstValue[origin.index];
        first = first ? first : moment.value;
        if (first == moment.value) {
            runs[origin.index].push_back(time);
        } else if (runs[origin.index].back() + 1 == time) {
            runs[origin.index].back() = time;
        }
    }
    std::vector<std::size_t> seen(runs.size());
    std::vector<Time> times;
    for (const Event& event : trace.events) {
        const std::size_t index = event.instruction.index;
        const spv::Op opcode = trace.script->module()[event.instruction].opcode();
        Time time = times.empty() ? 0 : times.back();
        if (opcode == spv::Op::OpBranchConditional) {
            const bool isTestNext =
                time + 1 < recording.moments().size() && recording.moments()[time + 1].kind == eval::Moment::Kind::Test;
            time += isTestNext ? 1 : 0;
        } else if (seen[index] < runs[index].size() && opcode != spv::Op::OpBranch && opcode != spv::Op::OpSwitch) {
            time = std::max(time, runs[index][seen[index]++]);
        }
        times.push_back(time);
    }
    return times;
}

std::optional<std::size_t> eventOfRun(const Trace& trace, spirv::InstructionId instruction, std::uint32_t occurrence) {
    for (std::size_t event = 0; event < trace.events.size(); ++event) {
        if (trace.events[event].instruction == instruction && occurrence-- == 0) {
            return event;
        }
    }
    return std::nullopt;
}

} // namespace

SideBySide::SideBySide(const Chain& chain, const Finding& finding, const Options& options) {
    constexpr std::uint32_t logWords = 1U << 20U;
    if (finding.kind == Finding::Kind::Invalid) {
        throw gpu::CannotRun("an invalid module is not run");
    }
    Lineup lineup(chain, finding.entry);
    const gpu::Plan plan = lineup.plan(finding.inputs);
    Machine machine(Machine::Kind::Interpreter, options);
    const std::array scripts{LogScript(lineup.shader(finding.referenceLink, finding.inputs), Detail::Computed),
                             LogScript(lineup.shader(finding.link, finding.inputs), Detail::Computed)};
    std::array<Trace, 2> traces;
    std::array<std::vector<Time>, 2> times;
    InterpretOptions how;
    for (std::size_t side = 0; side < runs_.size(); ++side) {
        const gpu::Job job = gpu::plainJobFor(plan, scripts[side].shader());
        const gpu::Extent all = invocationsOf(job);
        Translation translation = translate(std::make_shared<spirv::Module>(job.programs.back().words), {.passes = {}});
        const auto module = std::make_shared<ir::Module>(std::move(translation.ir));
        const auto recording = std::make_shared<eval::Recording>(*module);
        how.only = {numberOfInvocation(all, finding.invocation)};
        if (how.only.front() >= all.count()) {
            throw gpu::CannotRun("the run has no " + describeInvocation(finding));
        }
        how.recording = recording.get();
        const blame::Run run = machine.run(job, how);
        if (recording->moments().empty()) {
            throw gpu::CannotRun("the interpreter does not run " + describeInvocation(finding));
        }
        runs_[side] = {module, recording, 0, run.stop ? run.stop->message : ""};
        how.stepLimit = side == 0 ? 3 * run.generousLimit() : how.stepLimit;

        const LoggedJob logged(plan, scripts[side], all, how.only, logWords);
        const auto log = logged.logOf(machine.run(logged.job(), {how.only, 4 * how.stepLimit}).outcome, 0);
        traces[side] = follow(scripts[side], log.value_or(LoggedJob::Log()));
        times[side] = momentsOfEvents(traces[side], *recording);
    }

    const auto& [reference, guilty] = traces;
    const Pairing pairing(reference, guilty,
                          finding.suspects.empty() ? spirv::InstructionId() : finding.suspects.front().instruction);
    for (DatumId id = 0; id < guilty.data.size(); ++id) {
        // What a compiler hoists out of the way would make the other side jump about.
        const bool isInPlace = guilty[id].origin == Datum::Origin::Computed || guilty[id].isTest();
        if (isInPlace && pairing[id].partner != noDatum) {
            pairs_[0].emplace_back(times[0][reference[pairing[id].partner].event], times[1][guilty[id].event]);
        }
    }
    const auto lastOf = [](const Run& run) { return static_cast<Time>(run.recording->moments().size() - 1); };
    pairs_[0].emplace_back(lastOf(runs_[0]), lastOf(runs_[1]));
    const auto suspect = finding.suspects.empty()
                             ? std::nullopt
                             : eventOfRun(guilty, finding.suspects.front().instruction, finding.occurrence);
    const auto counterpart =
        finding.counterpart ? eventOfRun(reference, finding.counterpart->instruction, finding.counterpartOccurrence)
                            : std::nullopt;
    runs_[1].stop = suspect ? times[1][*suspect] : lastOf(runs_[1]);
    if (counterpart) {
        runs_[0].stop = times[0][*counterpart];
        std::erase_if(pairs_[0],
                      [&](const auto& pair) { return pair.first == runs_[0].stop || pair.second == runs_[1].stop; });
        pairs_[0].emplace_back(runs_[0].stop, runs_[1].stop);
    }
    for (const auto& [ours, theirs] : pairs_[0]) {
        pairs_[1].emplace_back(theirs, ours);
    }
    std::ranges::sort(pairs_[0]);
    std::ranges::sort(pairs_[1]);
    runs_[0].stop = counterpart ? runs_[0].stop : opposite(Side::Guilty, runs_[1].stop);
}

SideBySide::Time SideBySide::opposite(Side side, Time time) const {
    const std::vector<std::pair<Time, Time>>& pairs = pairs_[static_cast<std::size_t>(side)];
    const auto after = std::ranges::upper_bound(pairs, time, {}, &std::pair<Time, Time>::first);
    return after == pairs.begin() ? 0 : std::prev(after)->second;
}

} // namespace phiscope::blame
