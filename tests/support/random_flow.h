#pragma once

#include <cstddef>
#include <random>
#include <vector>

namespace phiscope::test {

/// The same numbers from a seed on every platform, which the standard's distributions do not promise.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    std::size_t below(std::size_t limit) { return engine_() % limit; }
    bool oneIn(std::size_t chances) { return below(chances) == 0; }
    template <typename List>
    auto pick(const List& list) {
        return list[below(std::size(list))];
    }

private:
    std::mt19937 engine_;
};

constexpr std::size_t noBlock = SIZE_MAX;

struct FlowBlock {
    enum class End : std::uint8_t {
        Unreachable,
        Return,
        Branch,
        /// To the first or the second target, by the data.
        Either,
        /// To the first target until the loop `counted` has made its trips, and then to the second.
        Count,
        /// The first target is the default, and each other has a literal of its own.
        Switch,
    };

    End end = End::Unreachable;
    std::vector<std::size_t> targets;
    std::size_t merge = noBlock;
    /// Only a loop's header has one.
    std::size_t continueTarget = noBlock;
    std::size_t counted = noBlock;
    /// The block whose branch or merge instruction first named it.
    std::size_t opener = noBlock;

    std::vector<std::size_t> predecessors;
    bool reachable = false;
    /// None for the entry, and for a block that is not reachable.
    std::size_t dominator = noBlock;
};

/// A function's control flow, without its instructions. Block 0 is the entry.
struct Flow {
    std::vector<FlowBlock> blocks;
    /// As a compiler would write them: every edge but a back edge leads forwards.
    std::vector<std::size_t> order;
};

/// Valid structured control flow of about `constructs` ifs, loops, switches and exits, in which every loop ends.
Flow randomFlow(Dice& dice, std::size_t constructs);

/// Any order that SPIR-V allows: each block comes after its dominator.
std::vector<std::size_t> shuffledOrder(Dice& dice, const Flow& flow);

} // namespace phiscope::test
