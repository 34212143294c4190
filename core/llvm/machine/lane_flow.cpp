#include "core/llvm/machine/lane_flow.h"

namespace phiscope::llvm {
namespace {

bool fallsIntoNextBlock(const MachineCode& code, std::uint32_t at) {
    const std::uint32_t block = code.instructions[at].block;
    return code.blocks[block].end == at + 1 && block + 1 < code.blocks.size() &&
           code.blocks[block + 1].label.starts_with("bb.");
}

} // namespace

LaneFlow::LaneFlow(const MachineCode& code) : after(code.instructions.size()), before(code.instructions.size()) {
    const auto link = [&](std::uint32_t from, std::uint32_t to) {
        if (to < after.size()) {
            after[from].push_back(to);
            before[to].push_back(from);
        }
    };
    std::uint32_t nextSwitch = noIndex;
    for (auto at = static_cast<std::uint32_t>(code.instructions.size()); at-- > 0;) {
        const MachineInstruction& instruction = code.instructions[at];
        const bool goesOn = instruction.unit != Unit::Branch || instruction.text.starts_with("s_cbranch");
        if (goesOn) {
            link(at, at + 1);
        }
        if (instruction.target != noIndex) {
            link(at, code.blocks[instruction.target].first);
        }
        // LLVM drops the branch around a short divergent arm, but the lanes that are off still pass it by.
        if (instruction.changesLanes && fallsIntoNextBlock(code, at)) {
            link(at, nextSwitch);
        }
        if (instruction.changesLanes) {
            nextSwitch = at;
        }
    }
}

} // namespace phiscope::llvm
