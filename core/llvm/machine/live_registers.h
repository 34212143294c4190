#pragma once

#include "core/llvm/machine/machine_code.h"

namespace phiscope::llvm {

/// Fills in each instruction's `live`, and the peak.
void findLiveRegisters(MachineCode& code);

/// Live registers that hold the same thing, or a part of it.
struct Holding {
    /// Of the instruction that computed it, looking through copies. Zero if that has none.
    std::uint32_t site = 0;
    /// That instruction, or none for what the wave starts with.
    std::uint32_t instruction = noIndex;
    Registers registers;
    /// Then the site and the instruction are those that next read it. LLVM loads neighbouring descriptors at once, so
    /// a load does not say whose they are.
    bool isDescriptor = false;
};

/// What the registers hold that are live after an instruction. Those with the most vector registers come first.
std::vector<Holding> holdingsAfter(const MachineCode& code, std::uint32_t instruction);

/// `v[0:3] v7 s4`
std::string spell(const Registers& registers);

} // namespace phiscope::llvm
