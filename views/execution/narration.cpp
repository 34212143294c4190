#include "views/execution/narration.h"

#include "core/translate/formula.h"
#include "views/common/styled_painter.h"
#include "views/results/device_run.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace phiscope::views::narration {
namespace {

using eval::Moment;
using eval::Recording;
using ir::Op;
using Time = Execution::Time;

const translator::Formula* formulaOf(const ir::Module& module, ir::ValueId value) {
    if (!module[value].flags.expanded || !module[value].origin) {
        return nullptr;
    }
    const spirv::Instruction& origin = module.source()[module[value].origin];
    return spirv::isExtInst(origin.opcode()) ? translator::formulaForGlsl(origin.operand(1))
                                             : translator::formulaForOpcode(origin.opcode());
}

/// What went into an instruction; for the result of a formula, into the whole formula.
std::vector<ir::ValueId> inputsOf(const ir::Module& module, const Moment& moment) {
    const bool endsFormula = module[moment.value].flags.expanded && !moment.isInsideFormula;
    std::vector<ir::ValueId> seen{moment.value};
    std::vector<ir::ValueId> inputs;
    for (std::size_t next = 0; next < seen.size(); ++next) {
        for (const ir::ValueId operand : module.operands(seen[next])) {
            const bool isPart = endsFormula && module[operand].flags.expanded && module[operand].op != Op::Phi &&
                                module[operand].origin == module[moment.value].origin;
            std::vector<ir::ValueId>& list = isPart ? seen : inputs;
            if (module[operand].op != Op::Constant && std::ranges::count(list, operand) == 0) {
                list.push_back(operand);
            }
        }
    }
    return inputs;
}

std::string inputsClause(const Recording& recording, Time time, ir::ValueId except) {
    constexpr std::size_t mostNamed = 4;
    std::vector<std::string> parts;
    for (const ir::ValueId input : inputsOf(recording.module(), recording.moments()[time])) {
        if (const std::string text = recording.textOf(input, time);
            !text.empty() && input != except && parts.size() < mostNamed) {
            parts.push_back(fmt::format("{} = {}", ir::valueName(recording.module(), input), text));
        }
    }
    return parts.empty() ? "" : fmt::format(", with {}", fmt::join(parts, ", "));
}

std::string instructionSentence(const Recording& recording, Time time) {
    const ir::Module& module = recording.module();
    const Moment& moment = recording.moments()[time];
    const ir::ValueId value = moment.value;
    const std::string name = ir::valueName(module, value);
    const std::string result = recording.textOf(value, time);
    const std::string inputs = inputsClause(recording, time, eval::shownValue(module, value));
    const std::string code = ir::printInstruction(module, value, false).text();
    switch (module[value].op) {
    case Op::Phi:
        return fmt::format("{} arrives {}{}{}", name, arrival(recording, time).text(), result.empty() ? "" : " = ",
                           result);
    case Op::Call:
        return moment.kind == Moment::Kind::Returned ? fmt::format("{}() has returned{}{}", module.calleeOf(value).name,
                                                                   result.empty() ? "" : " ", result)
                                                     : fmt::format("Calls {}(){}", module.calleeOf(value).name, inputs);
    case Op::Return: return result.empty() ? "Returns" : "Returns " + result;
    case Op::Break: return "Leaves the loop";
    case Op::Continue: return "Goes on to the loop's next trip";
    case Op::Store:
        return fmt::format("Stores {} in {}", result.empty() ? "a value" : result,
                           ir::valueName(module, module.operands(value)[0]));
    default: break;
    }
    if (result.empty()) {
        return "Runs " + code + inputs;
    }
    if (const translator::Formula* formula = formulaOf(module, value)) {
        return fmt::format("{} = {}, {} {}{}", name, result, moment.isInsideFormula ? "on the way to" : "the result of",
                           formula->name, inputs);
    }
    return fmt::format("{} = {}, from {}{}", name, result, code.substr(code.find(" = ") + 3), inputs);
}

std::string testSentence(const Recording& recording, const Moment& moment) {
    const ir::Module& module = recording.module();
    const bool holds = moment.choice != 0;
    const ir::Node construct = module[moment.construct];
    const char* consequence = construct.kind == ir::NodeKind::If ? (holds ? "the if is entered" : "its else is taken")
                              : construct.exitsWhen == holds     ? "the loop ends"
                                                                 : "the loop goes round again";
    return fmt::format("{} is {}, so {}", ir::printExpression(module, module.condition(moment.construct)).text(), holds,
                       consequence);
}

/// What is undefined in waves of one size may be sound in another, if the shader can tell them apart.
QString waveClause(const Executed& executed) {
    if (!gpu::seesItsWave(*executed.writtenIr)) {
        return {};
    }
    const std::uint32_t size = executed.written->wave.size();
    const bool isDevices = size == executed.run->original.subgroupSize;
    return (isDevices ? Execution::tr(" in the device's waves of %1") : Execution::tr(" in waves of %1")).arg(size);
}

} // namespace

QString sentence(const Execution& execution) {
    const Recording& recording = execution.recording();
    const gpu::Replay& replay = *execution.executed()->replay;
    const Moment& moment = execution.moment();
    if (moment.kind == Moment::Kind::End) {
        return Execution::tr(replay.discarded
                                 ? "The fragment was discarded. Step back to see why."
                                 : "The run has ended. Step back, or click a line to see each time that it ran.");
    }
    const std::string trip = tripText(recording, moment.block, execution.time());
    const bool isOrigin = std::ranges::binary_search(recording.nonFiniteOrigins(), execution.time());
    return toQString(fmt::format("{}{}{}.", isOrigin ? "A NaN or an infinity starts here. " : "",
                                 trip.empty() ? "" : "On " + trip + ": ",
                                 moment.kind == Moment::Kind::Test ? testSentence(recording, moment)
                                                                   : instructionSentence(recording, execution.time())));
}

QString invocationName(const DeviceRun& run) {
    return toQString(gpu::nameOf(run.pick.value(), run.shader.value().stage()));
}

QString describe(const Executed& executed, const eval::Hazard& hazard) {
    const gpu::Stage stage = executed.run->shader.value().stage();
    const eval::InvocationName name = [&](const eval::Occurrence& occurrence) {
        return gpu::nameOf(executed.written->invocations.at(occurrence.invocation), stage);
    };
    return toQString(
        eval::describe(*executed.writtenIr, hazard, stage == gpu::Stage::Compute ? eval::InvocationName() : name));
}

QString verdict(const Execution& execution) {
    const Executed& executed = *execution.executed();
    const gpu::Replay& replay = *executed.replay;
    if (replay.stop) {
        return Execution::tr("■ Stopped, so nothing is checked: %1.").arg(toQString(replay.stop->message));
    }
    if (const eval::Hazard* hazard = execution.hazard()) {
        return Execution::tr("⚠ %1%2, so no one result is right: %3.")
            .arg(hazard->kind == eval::Hazard::Kind::Race ? Execution::tr("A race") : Execution::tr("Undefined"),
                 waveClause(executed), describe(executed, *hazard));
    }
    if (replay.hasOtherWaves) {
        return Execution::tr("Not checked: the shader can tell that the device's waves have %1 lanes, and these %2.")
            .arg(executed.run->original.subgroupSize)
            .arg(replay.wave.size());
    }
    if (replay.counts.back() > 0 && replay.hazards.orderDependentAtomic) {
        return Execution::tr("≈ The device's result differs, as it may: it depends on the order of the atomic%1.")
            .arg(toQString(eval::atLine(*executed.ir, replay.hazards.orderDependentAtomic)));
    }
    if (replay.checks.empty()) {
        return Execution::tr("It writes nothing that could be checked against the device.");
    }
    const gpu::Check& gravest = replay.checks.front();
    const auto [same, near, differing] = replay.counts;
    const QString name = toQString(gravest.name);
    const bool isCompute = executed.run->shader.value().stage() == gpu::Stage::Compute;
    if (differing > 0) {
        const QString others = differing > 1 ? Execution::tr(", and %1 more").arg(differing - 1) : QString();
        const bool mayRace = isCompute && executed.run->plan.job.groups.count() > 1;
        return Execution::tr("≠ The device disagrees about %1%2.%3")
            .arg(name, others,
                 mayRace ? Execution::tr(" Other workgroups ran there too.")
                 : replay.isUnstable
                     ? Execution::tr(
                           " Moving the inputs by one rounding changes the result too: this pixel is unstable.")
                     : QString());
    }
    if (near > 0) {
        return Execution::tr("≈ The device's %1 is off by less than a step of an 8-bit colour.").arg(name);
    }
    return same == 1 ? Execution::tr("✓ The device agrees about %1.").arg(name)
                     : Execution::tr(isCompute ? "✓ The device agrees about all %1 values that the workgroup changed."
                                               : "✓ The device agrees about all %1 outputs.")
                           .arg(same);
}

std::string tripText(const Recording& recording, ir::NodeId block, Time time) {
    const ir::Module& module = recording.module();
    std::vector<std::uint32_t> trips;
    for (ir::NodeId node = block; node; node = module[node].parent) {
        if (module[node].kind == ir::NodeKind::Loop && !module[node].isOneTripLoop()) {
            trips.insert(trips.begin(), recording.tripsOf(node, time).current);
        }
    }
    return trips.empty() ? "" : fmt::format("trip {}", fmt::join(trips, " › "));
}

text::StyledText arrival(const Recording& recording, Time phiTime) {
    const ir::Module& module = recording.module();
    const Moment& moment = recording.moments()[phiTime];
    text::StyledText text = styled("from ", text::Style::Phi);
    text.add(ir::blockName(module, module.phiPredecessor(moment.value, moment.choice)), text::Style::Block);
    const ir::ValueId source = module.operands(moment.value)[moment.choice];
    return module[source].op == Op::Constant ? text
                                             : text.add(" as ", text::Style::Phi).add(ir::valueName(module, source));
}

} // namespace phiscope::views::narration
