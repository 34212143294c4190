#include "tests/support/random_flow.h"

#include <algorithm>

namespace phiscope::test {
namespace {

using End = FlowBlock::End;

/// Where SPIR-V lets a branch go from some place, other than onwards.
struct Exits {
    /// The merge of the if that the place is directly in, or the case after the one that it is directly in.
    std::size_t sideways = noBlock;
    std::size_t switchMerge = noBlock;
    std::size_t loopMerge = noBlock;
    std::size_t loopContinue = noBlock;
    bool mayReturn = true;
    int depth = 0;
    int loops = 0;

    Exits inside(std::size_t next) const {
        Exits inner = *this;
        inner.sideways = next;
        ++inner.depth;
        return inner;
    }

    std::vector<std::size_t> targets() const {
        std::vector<std::size_t> all{sideways, switchMerge, loopMerge, loopContinue};
        std::erase(all, noBlock);
        return all;
    }
};

class FlowMaker {
public:
    FlowMaker(Dice& dice, std::size_t constructs) : dice_(dice), budget_(constructs) {}

    Flow make() {
        std::size_t at = begin(add(noBlock));
        while (budget_ > 0) {
            at = construct(at, {});
        }
        flow_.blocks[at].end = End::Return;
        return std::move(flow_);
    }

private:
    static constexpr int maxDepth = 5;
    static constexpr int maxLoops = 2;

    std::size_t add(std::size_t opener) {
        flow_.blocks.push_back({.opener = opener});
        return flow_.blocks.size() - 1;
    }

    /// Every edge that leads forwards to the block must be made by now.
    std::size_t begin(std::size_t number) {
        FlowBlock& block = flow_.blocks[number];
        block.reachable = flow_.order.empty();
        for (const std::size_t predecessor : block.predecessors) {
            if (flow_.blocks[predecessor].reachable) {
                block.dominator = block.reachable ? commonDominator(block.dominator, predecessor) : predecessor;
                block.reachable = true;
            }
        }
        flow_.order.push_back(number);
        return number;
    }

    std::size_t commonDominator(std::size_t a, std::size_t b) const {
        while (a != b) {
            if (std::ranges::find(flow_.order, a) < std::ranges::find(flow_.order, b)) {
                std::swap(a, b);
            }
            a = flow_.blocks[a].dominator;
        }
        return a;
    }

    void close(std::size_t from, End end, std::vector<std::size_t> targets, std::size_t counted = noBlock) {
        for (const std::size_t target : targets) {
            auto& predecessors = flow_.blocks[target].predecessors;
            if (std::ranges::count(predecessors, from) == 0) {
                predecessors.push_back(from);
            }
        }
        if (end == End::Either && dice_.oneIn(2)) {
            std::ranges::reverse(targets);
        }
        flow_.blocks[from].end = end;
        flow_.blocks[from].targets = std::move(targets);
        flow_.blocks[from].counted = counted;
    }

    /// Each of these goes on from a block that has no terminator yet, and gives another.
    std::size_t sequence(std::size_t at, const Exits& exits) {
        for (std::size_t left = dice_.below(3); left > 0 && budget_ > 0 && exits.depth < maxDepth; --left) {
            at = construct(at, exits);
        }
        return at;
    }

    std::size_t construct(std::size_t at, const Exits& exits) {
        --budget_;
        const std::size_t roll = dice_.below(10);
        if (roll < 3) {
            return sideExit(at, exits);
        }
        if (roll < 5) {
            return switchConstruct(at, exits);
        }
        return roll < 8 && exits.loops < maxLoops ? loop(at, exits) : selection(at, exits);
    }

    /// A conditional branch with no merge instruction: an if-break, a break, a continue or a fallthrough.
    std::size_t sideExit(std::size_t at, const Exits& exits) {
        const std::size_t next = add(at);
        if (exits.targets().empty()) {
            close(at, End::Branch, {next});
        } else {
            close(at, End::Either, {next, dice_.pick(exits.targets())});
        }
        return begin(next);
    }

    /// Fills an arm, a case or a loop's body, which mostly ends by going on to `usual`.
    void arm(std::size_t first, std::size_t usual, const Exits& exits) {
        const std::size_t last = sequence(begin(first), exits);
        const std::size_t roll = dice_.below(16);
        if (!flow_.blocks[last].reachable && exits.mayReturn && roll < 8) {
            close(last, End::Unreachable, {});
        } else if (roll == 0 && exits.mayReturn) {
            close(last, End::Return, {});
        } else if (roll == 1) {
            close(last, End::Either, {usual, dice_.pick(exits.targets())});
        } else {
            close(last, End::Branch, {roll < 7 ? dice_.pick(exits.targets()) : usual});
        }
    }

    std::size_t selection(std::size_t header, const Exits& exits) {
        const std::size_t merge = add(header);
        const Exits inner = exits.inside(merge);
        const std::size_t first = add(header);
        const bool hasElse = dice_.oneIn(2);
        const std::size_t second = hasElse ? add(header) : dice_.oneIn(4) ? dice_.pick(inner.targets()) : merge;
        flow_.blocks[header].merge = merge;
        close(header, End::Either, {first, second});
        arm(first, merge, inner);
        if (hasElse) {
            arm(second, merge, inner);
        }
        return begin(merge);
    }

    std::size_t switchConstruct(std::size_t header, const Exits& exits) {
        const std::size_t merge = add(header);
        std::vector<std::size_t> cases(1 + dice_.below(4));
        std::ranges::generate(cases, [&] { return add(header); });
        std::vector<std::size_t> targets{dice_.oneIn(3) ? merge : dice_.pick(cases)};
        for (const std::size_t each : cases) {
            targets.insert(targets.end(), each == targets.front() ? 0 : 1 + dice_.below(2), each);
        }
        targets.insert(targets.end(), dice_.oneIn(4) ? 1 : 0, merge);
        flow_.blocks[header].merge = merge;
        close(header, End::Switch, targets);
        for (std::size_t index = 0; index < cases.size(); ++index) {
            const bool falls = index + 1 < cases.size() && dice_.oneIn(2);
            Exits inner = exits.inside(falls ? cases[index + 1] : noBlock);
            inner.switchMerge = merge;
            arm(cases[index], falls ? cases[index + 1] : merge, inner);
        }
        return begin(merge);
    }

    std::size_t loop(std::size_t before, const Exits& exits) {
        const std::size_t header = add(before);
        close(before, End::Branch, {header});
        begin(header);
        const std::size_t merge = add(header);
        const std::size_t latch = dice_.oneIn(6) ? header : add(header);
        flow_.blocks[header].merge = merge;
        flow_.blocks[header].continueTarget = latch;
        if (latch == header) {
            close(header, End::Count, {header, merge}, header);
            return begin(merge);
        }

        const bool countsAtTop = dice_.oneIn(2);
        const std::size_t body = dice_.oneIn(8) ? latch : add(header);
        if (countsAtTop) {
            close(header, End::Count, {body, merge}, header);
        } else if (dice_.oneIn(3)) {
            close(header, End::Either, {body, dice_.oneIn(2) ? latch : merge});
        } else {
            close(header, End::Branch, {body});
        }
        if (body != latch) {
            arm(body, latch, {noBlock, noBlock, merge, latch, exits.mayReturn, exits.depth + 1, exits.loops + 1});
        }

        const Exits none{.mayReturn = false, .depth = exits.depth + 1, .loops = exits.loops + 1};
        const std::size_t last = dice_.oneIn(2) ? sequence(begin(latch), none) : begin(latch);
        if (countsAtTop && !dice_.oneIn(3)) {
            close(last, End::Branch, {header});
        } else {
            close(last, countsAtTop ? End::Either : End::Count, {header, merge}, header);
        }
        return begin(merge);
    }

    Dice& dice_;
    std::size_t budget_;
    Flow flow_;
};

} // namespace

Flow randomFlow(Dice& dice, std::size_t constructs) {
    return FlowMaker(dice, constructs).make();
}

std::vector<std::size_t> shuffledOrder(Dice& dice, const Flow& flow) {
    std::vector<std::size_t> order;
    const auto placed = [&](std::size_t block) { return block == noBlock || std::ranges::count(order, block) != 0; };
    while (order.size() < flow.blocks.size()) {
        const std::size_t block = dice.below(flow.blocks.size());
        // A block that nothing reaches has no dominator, but may still use its loop's counter.
        if (!placed(block) && placed(flow.blocks[block].dominator) && placed(flow.blocks[block].opener)) {
            order.push_back(block);
        }
    }
    return order;
}

} // namespace phiscope::test
