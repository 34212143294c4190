#pragma once

#include "core/llvm/machine/machine_code.h"

// What can be told of an RDNA instruction from its text.

namespace phiscope::llvm {

/// What a placeholder's line starts with. `writes` and `reads` come before its registers.
constexpr std::string_view placeholderMark = "; placeholder ";

/// Fills in the unit, the cycles and the registers.
void describe(MachineInstruction& instruction, Hardware hardware);

/// Those that one word names, such as `v3`, `s[4:7]`, `v0.h` or `vcc_lo`. None for any other word.
Registers registersNamed(std::string_view word);

/// The scalar registers that it takes for the descriptors of an image, a sampler or a buffer.
Registers descriptorsOf(const MachineInstruction& instruction);

/// `vector`, `scalar memory`
std::string_view nameOf(Unit unit);
/// `vector`, `scalarMemory`
std::string_view keyOf(Unit unit);

/// A line of help. An uncommon instruction gets that of its unit.
std::string_view helpFor(const MachineInstruction& instruction);

} // namespace phiscope::llvm
