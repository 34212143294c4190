#include "core/llvm/machine/live_registers.h"

#include "core/llvm/machine/instruction_set.h"
#include "core/llvm/machine/lane_flow.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace phiscope::llvm {
namespace {

void solveLiveness(MachineCode& code, const LaneFlow& flow) {
    // The last goes first, so that only a loop makes an instruction come up again.
    std::set<std::uint32_t, std::greater<>> pending;
    for (std::uint32_t at = 0; at < code.instructions.size(); ++at) {
        pending.insert(pending.begin(), at);
    }
    while (!pending.empty()) {
        const std::uint32_t at = pending.extract(pending.begin()).value();
        const MachineInstruction& instruction = code.instructions[at];
        const Registers needed =
            (instruction.live.without(instruction.writes) | instruction.reads).without(instruction.undefined);
        for (const std::uint32_t earlier : flow.before[at]) {
            Registers& live = code.instructions[earlier].live;
            if (needed.without(live).any()) {
                live = live | needed;
                pending.insert(earlier);
            }
        }
    }
}

/// An indexed read names only the first register of its array. The others are those above it whose values would
/// otherwise never be read.
bool widenIndexedReads(MachineCode& code) {
    std::bitset<Registers::vectorCount> unread;
    for (const MachineInstruction& instruction : code.instructions) {
        unread |= instruction.writes.vectors() & ~instruction.live.vectors();
    }
    bool widened = false;
    for (MachineInstruction& instruction : code.instructions) {
        if (!instruction.text.starts_with("v_movrels")) {
            continue;
        }
        for (unsigned number = 1; number < Registers::vectorCount; ++number) {
            if (instruction.reads.low[number - 1] && unread[number]) {
                instruction.reads.low[number] = instruction.reads.high[number] = true;
                widened = true;
            }
        }
    }
    return widened;
}

bool isPlainCopy(const MachineInstruction& instruction) {
    return (instruction.text.starts_with("v_mov_b32_e32") || instruction.text.starts_with("s_mov_b32")) &&
           instruction.reads.any();
}

bool setsConstant(const MachineInstruction& instruction) {
    return instruction.mnemonic().find("_mov_") != std::string_view::npos && !instruction.reads.any();
}

/// The nearest instruction, at or before one, that computed what a register holds there.
std::uint32_t producerOf(const MachineCode& code, const LaneFlow& flow, std::uint32_t start, Registers wanted) {
    constexpr int mostCopies = 8;
    int copies = 0;
    std::uint32_t found = noIndex;
    std::vector<bool> seen(code.instructions.size());
    for (std::deque<std::uint32_t> pending{start}; !pending.empty();) {
        const std::uint32_t at = pending.front();
        pending.pop_front();
        const MachineInstruction& instruction = code.instructions[at];
        if ((instruction.writes & wanted).any()) {
            const bool isNamed = instruction.site != 0 && !instruction.isSiteBorrowed;
            if (isNamed && !isPlainCopy(instruction) && !setsConstant(instruction)) {
                return at;
            }
            if (found == noIndex || isNamed) {
                found = at;
            }
            // A phi that starts as a constant is better named by what its loop puts there.
            if (!isPlainCopy(instruction) || ++copies > mostCopies) {
                continue;
            }
            wanted = instruction.reads;
            pending.clear();
            seen.assign(seen.size(), false);
        }
        for (const std::uint32_t earlier : flow.before[at]) {
            if (!seen[earlier]) {
                seen[earlier] = true;
                pending.push_back(earlier);
            }
        }
    }
    return found;
}

/// The nearest instruction after one that takes what a register holds there for a part of a descriptor.
std::uint32_t descriptorReaderOf(const MachineCode& code, const LaneFlow& flow, std::uint32_t start,
                                 const Registers& wanted) {
    std::vector<bool> seen(code.instructions.size());
    for (std::deque<std::uint32_t> pending{start}; !pending.empty(); pending.pop_front()) {
        for (const std::uint32_t later : flow.after[pending.front()]) {
            const MachineInstruction& instruction = code.instructions[later];
            if ((instruction.reads & wanted).any() && (descriptorsOf(instruction) & wanted).any()) {
                return later;
            }
            if (!seen[later] && (instruction.live.without(instruction.writes) & wanted).any()) {
                seen[later] = true;
                pending.push_back(later);
            }
        }
    }
    return noIndex;
}

template <std::size_t Size>
void spellRuns(std::string& text, char letter, const std::bitset<Size>& bits, unsigned count) {
    for (unsigned first = 0; first < count; ++first) {
        if (!bits[first]) {
            continue;
        }
        unsigned last = first;
        while (last + 1 < count && bits[last + 1]) {
            ++last;
        }
        text += text.empty() ? "" : " ";
        text += last == first ? fmt::format("{}{}", letter, first) : fmt::format("{}[{}:{}]", letter, first, last);
        first = last;
    }
}

} // namespace

void findLiveRegisters(MachineCode& code) {
    const LaneFlow flow(code);
    solveLiveness(code, flow);
    if (widenIndexedReads(code)) {
        solveLiveness(code, flow);
    }
    const auto peak = std::ranges::max_element(code.instructions, {}, &MachineInstruction::liveVgprs);
    code.peak = static_cast<std::uint32_t>(peak - code.instructions.begin());
}

std::vector<Holding> holdingsAfter(const MachineCode& code, std::uint32_t instruction) {
    const LaneFlow flow(code);
    const Registers& live = code.instructions.at(instruction).live;
    // By site, by whether an instruction has made what has none, and by whether it is a descriptor.
    std::map<std::tuple<std::uint32_t, bool, bool>, Holding> grouped;
    const auto add = [&](const Registers& one) {
        if (!one.any()) {
            return;
        }
        const std::uint32_t reader = one.scalars.any() ? descriptorReaderOf(code, flow, instruction, one) : noIndex;
        if (reader != noIndex) {
            const std::uint32_t site = code.instructions[reader].site;
            Holding& holding = grouped[{site, false, true}];
            holding = {site, std::min(holding.instruction, reader), holding.registers | one, true};
            return;
        }
        const std::uint32_t producer = producerOf(code, flow, instruction, one);
        const bool isNamed = producer != noIndex && !code.instructions[producer].isSiteBorrowed;
        const std::uint32_t site = isNamed ? code.instructions[producer].site : 0;
        Holding& holding = grouped[{site, site == 0 && producer != noIndex, false}];
        holding = {site, std::min(holding.instruction, producer), holding.registers | one};
    };
    for (unsigned number = 0; number < Registers::vectorCount; ++number) {
        Registers one;
        one.low[number] = one.high[number] = true;
        add(one & live);
    }
    for (unsigned number = 0; number < Registers::scalarCount; ++number) {
        Registers one;
        one.scalars.set(number);
        add(one & live);
    }
    std::vector<Holding> holdings;
    holdings.reserve(grouped.size());
    for (const auto& [key, holding] : grouped) {
        holdings.push_back(holding);
    }
    std::ranges::stable_sort(holdings, std::greater(),
                             [](const Holding& each) { return each.registers.vectors().count(); });
    return holdings;
}

std::string spell(const Registers& registers) {
    std::string text;
    spellRuns(text, 'v', registers.vectors(), Registers::vectorCount);
    spellRuns(text, 's', registers.scalars, Registers::vcc);
    if (registers.scalars[Registers::vcc] || registers.scalars[Registers::vcc + 1]) {
        text += text.empty() ? "vcc" : " vcc";
    }
    return text;
}

} // namespace phiscope::llvm
