#pragma once

#include "core/ir/module.h"

// Not `emit`, which Qt defines as a macro.
namespace phiscope::emitter {

/// Types, constants, globals and functions keep the ids they have in the input.
struct Emitted {
    std::vector<spirv::Word> words;
    /// By the value's index; zero for one that was not emitted.
    std::vector<spirv::Id> idOfValue;
    /// By the node's index: the label of the SPIR-V block that holds an IR block's instructions. A loop header's phis
    /// stand in a block of their own just before it.
    std::vector<spirv::Id> labelOfBlock;
};

/// Needs a module whose phis are resolved. Throws Error if a function is missing or nests too deeply.
Emitted toSpirv(const ir::Module& module);

} // namespace phiscope::emitter
