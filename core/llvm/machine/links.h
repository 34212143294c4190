#pragma once

#include "core/llvm/machine/machine_code.h"

namespace phiscope::llvm {

/// LLVM gives no line to most copies, spills, waits and lane masks. Each of those borrows the site of an instruction
/// nearby that it serves. One that does the shader's own work borrows none, since that would be a guess.
void completeLinks(MachineCode& code);

} // namespace phiscope::llvm
