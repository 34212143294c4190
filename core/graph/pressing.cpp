// Graphviz keeps edges short and straight at any cost in width. Data flow keeps its order, but is pressed together.

#include "core/graph/ranks.h"

#include <algorithm>
#include <cmath>

namespace phiscope::graph {
namespace {

struct Pull {
    std::uint32_t slot = 0;
    double weight = 1;
};

int gapBetween(const Slot& left, const Slot& right) {
    return left.item.width > 0 || right.item.width > 0 ? 12 : 8;
}

class Press {
public:
    explicit Press(Ranks& ranks) : ranks_(ranks), pulls_(ranks.slots.size()), packed_(ranks.slots.size()) {
        for (const Hop& hop : ranks.hops) {
            pulls_[hop.from.item].push_back({hop.to.item, static_cast<double>(hop.weight)});
            pulls_[hop.to.item].push_back({hop.from.item, static_cast<double>(hop.weight)});
        }
        for (const std::vector<std::uint32_t>& rank : ranks.slotsOfRank) {
            for (std::size_t at = 1; at < rank.size(); ++at) {
                const Slot& left = ranks.slots[rank[at - 1]];
                packed_[rank[at]] = packed_[rank[at - 1]] + left.item.width + gapBetween(left, ranks.slots[rank[at]]);
            }
            limit_ = std::max(limit_, packedWidth(rank));
        }
    }

    int run(int width) {
        constexpr int sweeps = 40;
        if (width <= limit_) {
            return width;
        }
        for (Slot& slot : ranks_.slots) {
            slot.left = static_cast<int>(centreOf(slot) * limit_ / width) - slot.item.width / 2;
        }
        const std::size_t count = ranks_.slotsOfRank.size();
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            for (std::size_t at = 0; at < count; ++at) {
                relax(ranks_.slotsOfRank[sweep % 2 == 0 ? at : count - 1 - at]);
            }
        }
        const int left = std::ranges::min(ranks_.slots, {}, &Slot::left).left;
        int right = 0;
        for (Slot& slot : ranks_.slots) {
            slot.left -= left;
            right = std::max(right, slot.left + slot.item.width);
        }
        return right;
    }

private:
    /// Neighbours in a rank that touch, and so move as one.
    struct Clump {
        std::size_t end = 0;
        double weight = 0;
        /// How far right of their packed places they want to be, weighted.
        double sum = 0;
    };

    static double centreOf(const Slot& slot) { return slot.left + slot.item.width / 2.0; }

    int packedWidth(const std::vector<std::uint32_t>& rank) const {
        return rank.empty() ? 0 : packed_[rank.back()] + ranks_.slots[rank.back()].item.width;
    }

    /// Puts each slot as near to its neighbours above and below as the others of its rank allow.
    void relax(const std::vector<std::uint32_t>& rank) {
        std::vector<Clump> clumps;
        for (std::size_t at = 0; at < rank.size(); ++at) {
            const Slot& slot = ranks_.slots[rank[at]];
            const double packedCentre = packed_[rank[at]] + slot.item.width / 2.0;
            Clump clump{at + 1, 1e-3, 1e-3 * (centreOf(slot) - packedCentre)};
            for (const Pull& pull : pulls_[rank[at]]) {
                // A pull that weakens with distance makes most wires straight, and not all of them slightly bent.
                const double other = centreOf(ranks_.slots[pull.slot]);
                const double weight = pull.weight / (2 + std::abs(other - centreOf(slot)));
                clump.weight += weight;
                clump.sum += weight * (other - packedCentre);
            }
            while (!clumps.empty() && clumps.back().sum / clumps.back().weight >= clump.sum / clump.weight) {
                clump.weight += clumps.back().weight;
                clump.sum += clumps.back().sum;
                clumps.pop_back();
            }
            clumps.push_back(clump);
        }
        std::size_t at = 0;
        for (const Clump& clump : clumps) {
            const int shift =
                std::clamp(static_cast<int>(std::lround(clump.sum / clump.weight)), 0, limit_ - packedWidth(rank));
            for (; at < clump.end; ++at) {
                ranks_.slots[rank[at]].left = packed_[rank[at]] + shift;
            }
        }
    }

    Ranks& ranks_;
    std::vector<std::vector<Pull>> pulls_;
    /// The left of each slot if its rank had no slack.
    std::vector<int> packed_;
    int limit_ = dataFlowWidth;
};

} // namespace

int pressRanks(Ranks& ranks, int width) {
    return Press(ranks).run(width);
}

} // namespace phiscope::graph
