#pragma once

#include "core/base/ids.h"

#include <vector>

namespace phiscope::spirv {
class Module;
}

namespace phiscope::cf {

/// Which constructs start at each block of a function, and where they end. The tree is built from it.
/// Wherever a cycle with several entries is meant as a whole, its first entry stands for it.
struct Plan {
    struct Block {
        bool isReachable = false;
        bool headsLoop = false;
        /// It has an OpSelectionMerge that is followed.
        bool headsSelection = false;
        spirv::BlockId merge;
        spirv::BlockId continueTarget;
        /// The blocks that it immediately dominates where paths meet with no merge instruction to say so, last first.
        std::vector<spirv::BlockId> joins;
        /// For a loop, the blocks besides its merge that it is left for, last first.
        std::vector<spirv::BlockId> exits;
        /// For an entry of a cycle that has several: the index in `tangles`, and its own among the entries.
        std::uint32_t tangle = UINT32_MAX;
        std::uint32_t entry = 0;

        bool isEntry() const { return tangle != UINT32_MAX; }
    };

    /// A cycle with several entries. Its loop is planned at the first.
    struct Tangle {
        std::vector<spirv::BlockId> entries;
        /// Where the paths from different entries meet, last first.
        std::vector<spirv::BlockId> joins;
    };

    spirv::BlockId first;
    std::vector<Block> blocks;
    std::vector<Tangle> tangles;
    /// In a written plan, the first branch that needs a merge instruction and has none.
    spirv::InstructionId bareBranch;

    Block& operator[](spirv::BlockId block) { return blocks[block.index - first.index]; }
    const Block& operator[](spirv::BlockId block) const { return blocks[block.index - first.index]; }
    /// The block that stands for a branch's target.
    spirv::BlockId standIn(spirv::BlockId target) const {
        return (*this)[target].isEntry() ? tangles[(*this)[target].tangle].entries[0] : target;
    }
};

/// What the function's merge instructions say. A tree need not fit it. Throws Error for blocks that are not whole.
Plan writtenPlan(const spirv::Module& module, spirv::FunctionId function);

/// From the branches alone, so that a tree fits it whatever they are: loops are the graph's cycles, and each place
/// where paths meet ends a construct at its immediate dominator (as in Ramsey's "Beyond Relooper", 2022).
Plan inferredPlan(const spirv::Module& module, spirv::FunctionId function);

} // namespace phiscope::cf
