#pragma once

#include "core/course/telling.h"

namespace phiscope::course {

/// All by block, and each list in rising order.
struct DominatorTree {
    /// None for the entry.
    std::vector<BlockId> parents;
    std::vector<std::vector<BlockId>> children;
    std::vector<std::vector<BlockId>> frontiers;

    /// A block dominates itself.
    bool dominates(BlockId above, BlockId below) const;
};

/// Dominators by the rounds of Cooper, Harvey and Kennedy (2001), and then frontiers from the leaves of their tree up,
/// as Cytron et al. (1991) find them. Both are written to a table of the columns block, idom and frontier.
DominatorTree findDominators(Telling& telling, Table& table);

} // namespace phiscope::course
