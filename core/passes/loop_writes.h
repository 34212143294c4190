#pragma once

#include "core/passes/loop_trips.h"

namespace phiscope::passes {

/// Where in a function memory may change, for asking whether a load gives the same on every trip of a loop.
/// Pointers are told apart by their storage, and by their variable where that is the invocation's own. Buffers are
/// not told apart, since the pipeline may bind the same memory to two of them.
class LoopWrites {
public:
    LoopWrites(const ir::Module& module, const ir::Cfg& cfg);

    /// Whether only this invocation's own writes can change what a load gives.
    bool canFollow(ir::ValueId load) const;
    /// For a load that it can follow, an instruction of the loop that may change what that gives, if there is one.
    ir::ValueId clobberOf(ir::ValueId load, LoopRange loop) const;

private:
    /// The default is all memory.
    struct Region {
        spv::StorageClass storage = spv::StorageClass::Max;
        ir::ValueId variable;

        friend auto operator<=>(const Region&, const Region&) = default;
    };
    struct Write {
        ir::Cfg::Block block = 0;
        ir::ValueId instruction;
    };

    Region regionOf(ir::ValueId pointer) const;

    const ir::Module& module_;
    /// Each in program order.
    std::map<Region, std::vector<Write>> writes_;
};

} // namespace phiscope::passes
