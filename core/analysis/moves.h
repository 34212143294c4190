#pragma once

#include "core/ir/builder.h"
#include "core/ir/cfg.h"
#include "core/trace/step.h"

// Leaving SSA. Each phi gets a register, and each edge into its block the moves that fill it. The moves belong to the
// edge and not to the block before it: a loop's last block can also leave the loop, and the way out must still see the
// old values (the lost-copy problem).

namespace phiscope::analysis {

struct Move {
    /// With SaveForCycle, `from` goes to the spare register and `to` is none. With FromSaved, `to` is filled from the
    /// spare register, which holds `from`.
    trace::MoveReason reason = trace::MoveReason::Plain;
    ir::ValueId to;
    ir::ValueId from;
};

/// What the phis of a block do on one edge. They all read before any writes, so the order of the moves matters, and
/// phis that feed each other in a circle need a spare register (the swap problem).
struct ParallelCopy {
    ir::NodeId from;
    ir::NodeId to;
    std::vector<Move> moves;
};

/// In program order of the blocks with phis. Copies of undef and of a phi to itself are left out.
std::vector<ParallelCopy> parallelCopies(const ir::Module& module, const ir::Cfg& cfg);

/// Carries the moves out: each phi becomes a local variable that is loaded at every use and stored by the moves alone.
/// The result has no phi, and can be interpreted or emitted like any other module.
void replacePhisByMoves(ir::Builder& builder);

} // namespace phiscope::analysis
