#include "core/reduce/flaws.h"

#include "core/blame/judgement.h"

namespace phiscope::reduce {
namespace {

struct Touch {
    std::size_t invocation = 0;
    /// How many barriers it had passed.
    std::uint32_t phase = 0;
    bool writes = false;
    bool isInWorkgroupMemory = false;
};

bool isPlainWrite(spv::Op opcode) {
    return opcode == spv::Op::OpStore || opcode == spv::Op::OpCopyMemory || opcode == spv::Op::OpImageWrite;
}

bool writesAnOutput(const blame::Trace& trace, blame::DatumId stored) {
    const spirv::Instruction* pointer =
        trace.script->module().find(trace.script->typeOf(trace.instructionOf(stored).operand(0)));
    return pointer->opcode() == spv::Op::OpTypePointer &&
           static_cast<spv::StorageClass>(pointer->operand(0)) == spv::StorageClass::Output;
}

void addTouches(const blame::Trace& trace, std::size_t invocation,
                std::map<std::uint64_t, std::vector<Touch>>& touches) {
    std::vector<std::uint32_t> phases;
    for (const blame::Event& event : trace.events) {
        const bool waits = trace.script->module()[event.instruction].opcode() == spv::Op::OpControlBarrier;
        phases.push_back((phases.empty() ? 0 : phases.back()) + (waits ? 1 : 0));
    }
    for (blame::DatumId id = 0; id < trace.data.size(); ++id) {
        const blame::Datum& datum = trace[id];
        const bool shares =
            datum.origin == blame::Datum::Origin::Shared && isPlainWrite(trace.instructionOf(id).opcode());
        if (shares || (datum.origin == blame::Datum::Origin::Loaded && datum.isHearsay)) {
            touches[datum.meaning].push_back({invocation, phases[datum.event], shares, shares});
        }
    }
    for (const auto& [place, stored] : trace.results) {
        if (isPlainWrite(trace.instructionOf(stored).opcode()) && !writesAnOutput(trace, stored)) {
            touches[place].push_back({invocation, phases[trace[stored].event], true, false});
        }
    }
}

} // namespace

Flaws flawsOf(std::span<const TracedInvocation> invocations) {
    Flaws flaws;
    std::map<std::uint64_t, std::vector<Touch>> touches;
    for (std::size_t at = 0; at < invocations.size(); ++at) {
        const blame::Trace& trace = invocations[at].trace;
        flaws.isOpen =
            flaws.isOpen || blame::wasSteeredByOpenValue(trace) ||
            std::ranges::any_of(trace.results, [&](const auto& result) { return trace[result.second].isOpen; });
        addTouches(trace, at, touches);
    }
    for (const auto& [place, all] : touches) {
        for (const Touch& write : all) {
            const auto racesWith = [&](const Touch& other) {
                const bool isSameGroup =
                    invocations[write.invocation].workgroup == invocations[other.invocation].workgroup;
                return other.invocation != write.invocation &&
                       (isSameGroup ? other.phase == write.phase : !write.isInWorkgroupMemory);
            };
            flaws.races = flaws.races || (write.writes && std::ranges::any_of(all, racesWith));
        }
    }
    return flaws;
}

} // namespace phiscope::reduce
