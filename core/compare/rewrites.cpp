#include "core/compare/rewrites.h"

#include "core/compare/proof/algebra.h"

#include <algorithm>

namespace phiscope::compare {
namespace {

/// Through how many partners a rewrite may reach, as `x * 6` does for `y * 3` where both have `y = x * 2`.
constexpr int furthestReach = 2;
constexpr std::size_t stepsForAPair = 1'000;

struct Matched {
    const std::array<ir::Module, 2>& modules;
    const std::array<Digest, 2>& digests;
    const Matching& matching;

    const Row& row(Side side, std::uint32_t index) const { return digests[side].rows[index]; }
    std::span<const Lane> operands(Side side, std::uint32_t index) const {
        return digests[side].lanesOf(row(side, index).operands);
    }
    bool isArithmetic(Side side, std::uint32_t index) const {
        const ir::ValueId value = row(side, index).shown.value;
        return value && Algebra::covers(modules[side], value);
    }
};

/// Two rows as expressions of the rows that both sides have.
class LocalExpressions {
public:
    LocalExpressions(const Matched& matched, Tolerance tolerance)
        : matched_(matched), algebra_(expressions_, tolerance) {}

    bool areEqual(Pair rows, int reach) {
        if (matched_.isArithmetic(First, rows[First]) && matched_.isArithmetic(Second, rows[Second])) {
            return resultOf(First, rows[First], reach) == resultOf(Second, rows[Second], reach);
        }
        const auto areEqualLanes = [&](const Lane& first, const Lane& second) {
            const eval::Shape shape = shapeOf(First, first).value_or(shapeOf(Second, second).value_or(noNumber));
            return valueOf(First, first, shape, reach) == valueOf(Second, second, shape, reach);
        };
        return matched_.row(First, rows[First]).label == matched_.row(Second, rows[Second]).label &&
               std::ranges::equal(matched_.operands(First, rows[First]), matched_.operands(Second, rows[Second]),
                                  areEqualLanes);
    }

private:
    /// None for a leaf that is named after the interface.
    std::optional<eval::Shape> shapeOf(Side side, const Lane& lane) const {
        const ir::Module& module = matched_.modules[side];
        const ir::ValueId value = lane.row != none ? matched_.row(side, lane.row).shown.value : lane.source;
        return value && module[value].type ? std::optional(scalarShapeOf(module.types, module[value].type))
                                           : std::nullopt;
    }

    Expression valueOf(Side side, const Lane& lane, eval::Shape shape, int reach) {
        budget_.spend();
        const ir::Module& module = matched_.modules[side];
        if (lane.row == none) {
            const bool isConstant = lane.source && module[lane.source].op == ir::Op::Constant && shape != noNumber;
            return isConstant ? algebra_.constant(shape, module.constantBits(lane.source, lane.index))
                              : expressions_.opaque(lane.leaf, shape);
        }
        const std::uint32_t partner = matched_.matching.partner(side, lane.row);
        if (matched_.isArithmetic(side, lane.row) && (partner == none || reach > 0)) {
            return resultOf(side, lane.row, partner == none ? reach : reach - 1).at(lane.index);
        }
        const bool goesByPartner = side == Second && partner != none;
        return expressions_.opaque(
            goesByPartner ? hashOf(First, partner, lane.index) : hashOf(side, lane.row, lane.index), shape);
    }

    const Scalars& resultOf(Side side, std::uint32_t row, int reach) {
        const Hash key = hashOf(side, row, reach);
        if (const auto known = results_.find(key); known != results_.end()) {
            return known->second;
        }
        const ir::Module& module = matched_.modules[side];
        const Digest& digest = matched_.digests[side];
        const ir::ValueId value = matched_.row(side, row).shown.value;
        std::vector<Scalars> operands;
        for (const ir::ValueId operand : module.operands(value)) {
            Scalars scalars;
            for (const Lane& lane : digest.lanesOf(digest.terms[operand.index])) {
                scalars.push_back(valueOf(side, lane, scalarShapeOf(module.types, module[operand].type), reach));
            }
            if (scalars.size() != module.types.lanes(module[operand].type)) {
                throw NoProof();
            }
            operands.push_back(std::move(scalars));
        }
        return results_[key] = algebra_.apply(module, value, operands);
    }

    const Matched& matched_;
    Budget budget_{stepsForAPair};
    Expressions expressions_{budget_};
    Algebra algebra_;
    std::unordered_map<Hash, Scalars> results_;
};

bool areEqualWithin(const Matched& matched, Pair rows, Tolerance tolerance) {
    try {
        LocalExpressions expressions(matched, tolerance);
        for (int reach = 0; reach <= furthestReach; ++reach) {
            if (expressions.areEqual(rows, reach)) {
                return true;
            }
        }
        return false;
    } catch (const NoProof&) {
        return false;
    }
}

/// By row, whether an Invariant output is computed from it.
std::vector<bool> feedsInvariantOutput(const Digest& digest) {
    std::vector<bool> feeds(digest.rows.size());
    std::vector<std::uint32_t> pending;
    const auto reach = [&](std::uint32_t row) {
        if (row != none && !feeds[row]) {
            feeds[row] = true;
            pending.push_back(row);
        }
    };
    for (std::uint32_t row = 0; row < digest.rows.size(); ++row) {
        for (const Lane& lane : digest.lanesOf(digest.rows[row].operands)) {
            for (std::uint32_t item = lane.item; item != none; item = digest.items[item].parent) {
                reach(digest.items[item].isInvariant ? row : none);
            }
        }
    }
    // What they depend on through branches and variables is not followed, so all of those count.
    for (std::uint32_t row = 0; !pending.empty() && row < digest.rows.size(); ++row) {
        reach(digest.rows[row].bond == Bond::Control ? row : none);
    }
    while (!pending.empty()) {
        const Row& row = digest.rows[pending.back()];
        pending.pop_back();
        if (row.bond == Bond::Memory) {
            return std::vector(digest.rows.size(), true);
        }
        std::ranges::for_each(digest.lanesOf(row.operands), reach, &Lane::row);
    }
    return feeds;
}

/// Arithmetic with no partner matters as much as what uses it.
void weighByUsers(const Matched& matched, Side side, std::vector<Weight>& weights) {
    std::vector<std::optional<Weight>> ofUsers(weights.size());
    const auto dependsOnUsers = [&](std::uint32_t row) {
        return matched.matching.partner(side, row) == none && matched.isArithmetic(side, row);
    };
    const auto passOn = [&](std::uint32_t row) {
        for (const Lane& lane : matched.operands(side, row)) {
            if (lane.row != none) {
                ofUsers[lane.row] = std::max(ofUsers[lane.row].value_or(Weight::None), weights[row]);
            }
        }
    };
    for (std::uint32_t row = 0; row < weights.size(); ++row) {
        if (!dependsOnUsers(row)) {
            passOn(row);
        }
    }
    for (auto row = static_cast<std::uint32_t>(weights.size()); row-- > 0;) {
        if (dependsOnUsers(row)) {
            weights[row] = ofUsers[row].value_or(Weight::Matters);
            passOn(row);
        }
    }
}

} // namespace

std::array<std::vector<Weight>, 2> weighRewrites(const std::array<ir::Module, 2>& modules,
                                                 const std::array<Digest, 2>& digests, const Matching& matching) {
    const Matched matched{modules, digests, matching};
    const std::array isInvariant{feedsInvariantOutput(digests[First]), feedsInvariantOutput(digests[Second])};
    std::array weights{std::vector(digests[First].rows.size(), Weight::Matters),
                       std::vector(digests[Second].rows.size(), Weight::Matters)};
    for (std::uint32_t row = 0; row < digests[First].rows.size(); ++row) {
        const Pair rows{row, matching.partner(First, row)};
        if (rows[Second] == none) {
            continue;
        }
        Weight weight = Weight::Matters;
        if (matching.areSame(rows) || areEqualWithin(matched, rows, Tolerance::Exact)) {
            weight = Weight::None;
        } else if (!isInvariant[First][row] && !isInvariant[Second][rows[Second]] &&
                   areEqualWithin(matched, rows, Tolerance::Rounding)) {
            weight = Weight::Rounding;
        }
        weights[First][row] = weights[Second][rows[Second]] = weight;
    }
    for (const Side side : sides) {
        weighByUsers(matched, side, weights[side]);
    }
    return weights;
}

} // namespace phiscope::compare
