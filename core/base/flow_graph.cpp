#include "core/base/flow_graph.h"

#include <algorithm>
#include <utility>

namespace phiscope::cf {

FlowGraph::FlowGraph(std::size_t blockCount, std::span<const Edge> edges) : blocks_(blockCount) {
    findPredecessors(edges);
    findDominators();
    numberDominatorTree();
    findLoops();
}

void FlowGraph::findPredecessors(std::span<const Edge> edges) {
    // Until the dominators are found, any one marks a block as reachable.
    for (const Edge& edge : edges) {
        if (isReachable(edge.from) && edge.to > edge.from) {
            blocks_[edge.to].dominator = edge.from;
        }
    }
    for (const Edge& edge : edges) {
        blocks_[edge.to].predecessorCount += isReachable(edge.from) ? 1 : 0;
    }
    std::uint32_t total = 0;
    for (Facts& block : blocks_) {
        block.firstPredecessor = total;
        total += std::exchange(block.predecessorCount, 0);
    }
    predecessors_.resize(total);
    for (const Edge& edge : edges) {
        if (isReachable(edge.from)) {
            predecessors_[blocks_[edge.to].firstPredecessor + blocks_[edge.to].predecessorCount++] = edge.from;
        }
    }
}

void FlowGraph::findDominators() {
    // A back edge never changes a dominator in a reducible graph, so one pass in order is enough.
    for (Block block = 1; block < blocks_.size(); ++block) {
        if (!isReachable(block)) {
            continue;
        }
        Facts& facts = blocks_[block];
        for (const Block predecessor : predecessors(block)) {
            if (predecessor < block) {
                facts.dominator = commonDominator(facts.dominator, predecessor);
            }
        }
        const Facts& above = blocks_[facts.dominator];
        const Facts& far = blocks_[above.shortcut];
        const bool hopsAreEqual = above.depth - far.depth == far.depth - blocks_[far.shortcut].depth;
        facts.shortcut = hopsAreEqual ? far.shortcut : facts.dominator;
        facts.depth = above.depth + 1;
        facts.joinsAbove = above.joinsAbove + (facts.predecessorCount > 1 ? 1 : 0);
    }
}

FlowGraph::Block FlowGraph::commonDominator(Block first, Block second) const {
    while (first != second) {
        if (first < second) {
            std::swap(first, second);
        }
        first = immediateDominator(highestDominatorFrom(first, second + 1));
    }
    return first;
}

FlowGraph::Block FlowGraph::highestDominatorFrom(Block block, Block floor) const {
    while (block != 0 && blocks_[block].dominator >= floor) {
        block = blocks_[block].shortcut >= floor ? blocks_[block].shortcut : blocks_[block].dominator;
    }
    return block;
}

void FlowGraph::numberDominatorTree() {
    for (auto block = static_cast<Block>(blocks_.size()); block-- > 1;) {
        if (isReachable(block)) {
            blocks_[blocks_[block].dominator].subtreeSize += blocks_[block].subtreeSize;
        }
    }
    std::vector<std::uint32_t> nextFree(blocks_.size(), 1);
    for (Block block = 1; block < blocks_.size(); ++block) {
        Facts& facts = blocks_[block];
        facts.preorder = isReachable(block) ? nextFree[facts.dominator] : static_cast<std::uint32_t>(blocks_.size());
        if (isReachable(block)) {
            nextFree[facts.dominator] += facts.subtreeSize;
            nextFree[block] = facts.preorder + 1;
        }
    }
}

void FlowGraph::findLoops() {
    std::vector<Block> open;
    for (Block block = 0; block < blocks_.size(); ++block) {
        while (!open.empty() && blocks_[open.back()].loopEnd < block) {
            open.pop_back();
        }
        blocks_[block].outerHeader = open.empty() ? noBlock : open.back();
        const auto sources = predecessors(block);
        if (sources.empty() || sources.back() < block) {
            continue;
        }
        // In reverse postorder an inner loop can end after its outer one's back edge, which then has to hold it.
        for (auto outer = open.rbegin(); outer != open.rend() && blocks_[*outer].loopEnd < sources.back(); ++outer) {
            blocks_[*outer].loopEnd = sources.back();
        }
        blocks_[block].loopEnd = sources.back();
        open.push_back(block);
    }
}

FlowGraph::Block FlowGraph::headerAround(Block block, Block later) const {
    Block header = blocks_[block].loopEnd != noBlock ? block : blocks_[block].outerHeader;
    while (header != noBlock && blocks_[header].loopEnd < later) {
        header = blocks_[header].outerHeader;
    }
    return header;
}

} // namespace phiscope::cf
