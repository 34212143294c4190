#pragma once

#include "core/spirv/module.h"

namespace phiscope::spirv {

/// A store to a part of a variable, and any instruction that is handed its pointer, both reads and writes.
struct VariableAccess {
    InstructionId instruction;
    BlockId block;
    bool reads = false;
    bool writes = false;
};

/// An OpVariable of a function, taken as one whole.
struct LocalVariable {
    InstructionId declaration;
    /// In the module's order. An initializer is a write by the declaration.
    std::vector<VariableAccess> accesses;
};

std::vector<LocalVariable> localVariablesOf(const Module& module, FunctionId function);

} // namespace phiscope::spirv
