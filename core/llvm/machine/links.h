#pragma once

#include "core/llvm/machine/machine_code.h"
#include "core/llvm/site.h"

namespace phiscope::ir {
class Module;
}

namespace phiscope::llvm {

/// Adds what LLVM's debug lines leave out: the loop that each machine loop comes from, and sites for the copies, waits
/// and lane masks that serve other instructions.
void completeLinks(MachineCode& code, const Sites& sites, const ir::Module& module);

} // namespace phiscope::llvm
