#include "core/course/dominators.h"

#include "core/course/sets.h"

#include <fmt/format.h>

namespace phiscope::course {
namespace {

using trace::Code;
using trace::Weight;

/// Blocks stand in reverse postorder, so a dominator has a lower number than what it dominates.
class DominatorSearch {
public:
    DominatorSearch(Telling& telling, Table& table) : tell_(telling), program_(telling.program()), table_(table) {
        tree_.parents.resize(program_.blocks.size());
        tree_.children.resize(program_.blocks.size());
        tree_.frontiers.resize(program_.blocks.size());
    }

    DominatorTree run() {
        table_.set(0, {tell_.word(BlockId(0)), "none", ""});
        tell_.say({"First the dominators. A block dominates another if every path from the entry, ",
                   tell_.word(BlockId(0)), ", to that one leads through it."},
                  {BlockId(0)});
        std::uint32_t round = 0;
        for (bool hasChanged = true; std::exchange(hasChanged, false); ++round) {
            for (BlockId block(1); block.index < program_.blocks.size(); ++block.index) {
                hasChanged = findParent(block) || hasChanged;
            }
        }
        tell_.say({fmt::format("Round {} over the blocks changes no dominator, so the tree is whole. Next come the "
                               "frontiers, from its leaves up.",
                               round)});
        for (BlockId block(1); block.index < program_.blocks.size(); ++block.index) {
            tree_.children[parentOf(block).index].push_back(block);
        }
        for (BlockId block(program_.blocks.size()); block.index-- > 0;) {
            findFrontier(block);
        }
        return std::move(tree_);
    }

private:
    BlockId parentOf(BlockId block) const { return tree_.parents[block.index]; }

    BlockId commonDominator(BlockId first, BlockId second) const {
        while (first != second) {
            BlockId& lower = first > second ? first : second;
            lower = parentOf(lower);
        }
        return first;
    }

    bool findParent(BlockId block) {
        std::vector<BlockId> known;
        BlockId parent;
        for (const BlockId predecessor : program_[block].predecessors) {
            if (predecessor == BlockId(0) || parentOf(predecessor)) {
                known.push_back(predecessor);
                parent = parent ? commonDominator(parent, predecessor) : predecessor;
            }
        }
        if (std::exchange(tree_.parents[block.index], parent) == parent) {
            return false;
        }
        table_.set(block.index, {tell_.word(block), tell_.word(parent), ""});
        tell_.noteAbove(block, "idom", program_[parent].name);
        if (program_[block].predecessors.size() == 1) {
            tell_.say({"The only way into ", tell_.word(block), " is from ", tell_.word(parent),
                       ", so that is its immediate dominator."},
                      {.block = block, .from = parent}, Weight::Minor);
        } else {
            const bool areAllKnown = known.size() == program_[block].predecessors.size();
            tell_.say({"The immediate dominator of ", tell_.word(block), " is ", tell_.word(parent),
                       ": the nearest block that dominates all of its predecessors ",
                       areAllKnown ? "" : "visited so far, ", Code{tell_.setText(known)}, "."},
                      {block});
        }
        return true;
    }

    void findFrontier(BlockId block) {
        std::vector<BlockId> local;
        std::vector<BlockId> inherited;
        for (const Exit& exit : program_[block].exits) {
            if (parentOf(exit.to) != block) {
                addTo(local, exit.to);
            }
        }
        for (const BlockId child : tree_.children[block.index]) {
            for (const BlockId join : tree_.frontiers[child.index]) {
                if (parentOf(join) != block && !has(local, join)) {
                    addTo(inherited, join);
                }
            }
        }
        const std::vector<BlockId>& frontier = tree_.frontiers[block.index] = unionOf(local, inherited);
        if (tell_.asks()) {
            ask(block);
        }
        const Code text{tell_.setText(frontier)};
        table_.set(block.index, {tell_.word(block), parentOf(block) ? tell_.word(parentOf(block)) : "none", text});
        tell_.noteAbove(block, "DF", text.text);
        trace::Words sentence{"The frontier of ", tell_.word(block), " is ", text};
        if (frontier.empty()) {
            sentence.emplace_back(": it strictly dominates all that it leads to");
        }
        if (!local.empty()) {
            sentence.insert(sentence.end(), {": it branches to ", Code{tell_.setText(local)}});
        }
        if (!inherited.empty()) {
            sentence.insert(sentence.end(), {local.empty() ? ": " : ", and ", "blocks below it in the tree lead to ",
                                             Code{tell_.setText(inherited)}});
        }
        sentence.emplace_back(frontier.empty() ? "." : ", which it does not strictly dominate.");
        tell_.say(std::move(sentence), {block}, frontier.empty() ? Weight::Minor : Weight::Decision);
    }

    trace::Words whyInFrontier(BlockId block, BlockId other) const {
        const trace::Word own = tell_.word(block);
        if (block != other && tree_.dominates(block, other)) {
            return {own, " strictly dominates ", tell_.word(other), ": no other way leads there."};
        }
        for (const BlockId predecessor : program_[other].predecessors) {
            if (tree_.dominates(block, predecessor)) {
                return {own,
                        " dominates ",
                        tell_.word(predecessor),
                        ", a predecessor of ",
                        tell_.word(other),
                        ", but does not strictly dominate ",
                        tell_.word(other),
                        "."};
            }
        }
        if (program_[other].predecessors.empty()) {
            return {tell_.word(other), " is the entry, and nothing leads to it."};
        }
        return {own,
                " dominates none of ",
                Code{tell_.setText(program_[other].predecessors)},
                ", the predecessors of ",
                tell_.word(other),
                "."};
    }

    void ask(BlockId block) {
        Exercise exercise{.kind = Exercise::Kind::Frontier,
                          .focus = {block},
                          .prompt = {"Which blocks are in the dominance frontier of ", tell_.word(block), "?"},
                          .isSet = true};
        for (const BlockId other : program_.allBlocks()) {
            const bool isTempting = program_.blocks.size() <= 8 || program_[other].predecessors.size() > 1 ||
                                    has(program_[other].predecessors, block);
            if (isTempting) {
                exercise.options.push_back(
                    tell_.optionFor(other, has(tree_.frontiers[block.index], other), whyInFrontier(block, other)));
            }
        }
        tell_.ask(std::move(exercise));
    }

    Telling& tell_;
    const Program& program_;
    Table& table_;
    DominatorTree tree_;
};

} // namespace

bool DominatorTree::dominates(BlockId above, BlockId below) const {
    while (below > above) {
        below = parents[below.index];
    }
    return below == above;
}

DominatorTree findDominators(Telling& telling, Table& table) {
    return DominatorSearch(telling, table).run();
}

} // namespace phiscope::course
