#pragma once

#include "core/spirv/variables.h"

namespace phiscope::ssa {

/// One variable in SSA form on SPIR-V's own blocks, as a textbook would draw it. The phi walk works it out.
struct Textbook {
    /// Each definition and each phi makes one. The first is the undefined value.
    using Version = std::uint32_t;
    static constexpr Version undefined = 0;

    struct Phi {
        Version version = undefined;
        /// By predecessor.
        std::map<spirv::BlockId, Version> sources;
    };

    /// What each access sees, and what it leaves.
    std::map<spirv::InstructionId, Version> read;
    std::map<spirv::InstructionId, Version> written;
    /// Those that the walk kept.
    std::map<spirv::BlockId, Phi> phis;
    /// The iterated dominance frontier of the writes, each block with whether the variable is live at its start.
    std::map<spirv::BlockId, bool> frontier;
};

/// Throws Error for a function whose branches are broken, or that has a cycle with several entries.
Textbook textbookOf(const spirv::Module& module, const spirv::LocalVariable& variable);

} // namespace phiscope::ssa
