#pragma once

#include "core/base/ids.h"

#include <span>
#include <vector>

namespace phiscope::cf {

/// A function's blocks as a bare graph with its dominator tree. It serves SPIR-V's blocks and the IR's alike.
/// Blocks are numbered from the entry, 0, so that only the back edges of loops lead to an equal or lower number.
class FlowGraph {
public:
    using Block = std::uint32_t;
    static constexpr Block noBlock = UINT32_MAX;

    struct Edge {
        Block from;
        Block to;
    };

    FlowGraph() = default;
    /// The edges must be sorted by `from`.
    FlowGraph(std::size_t blockCount, std::span<const Edge> edges);

    std::size_t size() const { return blocks_.size(); }
    bool isReachable(Block block) const { return block == 0 || blocks_[block].dominator != noBlock; }
    /// Only those that are reachable, in rising order.
    std::span<const Block> predecessors(Block block) const {
        return std::span(predecessors_).subspan(blocks_[block].firstPredecessor, blocks_[block].predecessorCount);
    }
    Block immediateDominator(Block block) const { return blocks_[block].dominator; }
    /// A block dominates itself. Both must be reachable.
    bool dominates(Block above, Block below) const {
        return blocks_[below].preorder - blocks_[above].preorder < blocks_[above].subtreeSize;
    }
    /// The dominator of `block` nearest the entry whose number is at least `floor`; `block` itself if there is none.
    Block highestDominatorFrom(Block block, Block floor) const;
    /// The header of the innermost loop that holds both a block and a later one, or `noBlock`.
    Block headerAround(Block block, Block later) const;
    /// How many joins lie on the way down the dominator tree to a block, itself included.
    std::uint32_t joinsAbove(Block block) const { return blocks_[block].joinsAbove; }
    std::uint32_t dominatorDepth(Block block) const { return blocks_[block].depth; }

private:
    struct Facts {
        std::uint32_t firstPredecessor = 0;
        std::uint32_t predecessorCount = 0;
        Block dominator = noBlock;
        /// A farther dominator, chosen so that any climb takes a logarithmic number of hops.
        Block shortcut = 0;
        std::uint32_t depth = 0;
        std::uint32_t joinsAbove = 0;
        std::uint32_t preorder = 0;
        std::uint32_t subtreeSize = 1;
        /// The innermost loop that it is in; for a header, the one around its own.
        Block outerHeader = noBlock;
        /// For a header, the last block of its loop.
        Block loopEnd = noBlock;
    };

    void findPredecessors(std::span<const Edge> edges);
    void findDominators();
    void numberDominatorTree();
    void findLoops();
    Block commonDominator(Block first, Block second) const;

    std::vector<Facts> blocks_;
    std::vector<Block> predecessors_;
};

} // namespace phiscope::cf
