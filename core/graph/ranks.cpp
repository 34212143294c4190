#include "core/graph/ranks.h"

#include <algorithm>
#include <map>
#include <optional>

namespace phiscope::graph {
namespace {

constexpr int spineWeight = 24;
constexpr int laneWeight = 8;

bool isInner(const Item& item) {
    return item.role != Role::Entry && item.role != Role::Exit;
}

/// Values are put as near above their users as the width of a rank allows, so that the graph is read by scrolling down.
void narrowRanks(const Level& level, const std::vector<std::vector<std::uint32_t>>& successors,
                 std::vector<std::uint32_t>& ranks) {
    constexpr int widestRank = dataFlowWidth * 5 / 6;
    const std::size_t count = level.items.size();
    std::vector<int> inputs(count);
    for (const Link& link : level.links) {
        ++inputs[link.to.item];
    }
    std::vector<int> chosen(ranks.begin(), ranks.end());
    std::map<int, int> widths;
    const auto settle = [&](std::size_t at, int rank, int stride) {
        const int width = level.items[at].width;
        while (width > 0 && widths[rank] > 0 && widths[rank] + width > widestRank) {
            rank += stride;
        }
        widths[rank] += width;
        chosen[at] = rank;
    };
    // What hangs from one value and joins nothing else follows that value, and must not hold it up.
    std::vector<bool> dangles(count);
    for (std::size_t at = count; at-- > 0;) {
        std::optional<int> nearest;
        for (const std::uint32_t next : successors[at]) {
            nearest = dangles[next] ? nearest : std::min(nearest.value_or(chosen[next]), chosen[next]);
        }
        dangles[at] = !nearest && inputs[at] == 1;
        if (!dangles[at]) {
            settle(at, nearest ? *nearest - 1 : chosen[at], -1);
        }
    }
    for (std::size_t at = 0; at < count; ++at) {
        for (const std::uint32_t next : successors[at]) {
            if (dangles[next]) {
                settle(next, chosen[at] + 1, 1);
            }
        }
    }
    const int top = count > 0 ? std::ranges::min(chosen) : 0;
    std::ranges::transform(chosen, ranks.begin(), [&](int rank) { return static_cast<std::uint32_t>(rank - top + 1); });
}

std::vector<std::uint32_t> rankItems(const Level& level) {
    const std::size_t count = level.items.size();
    std::vector<std::vector<std::uint32_t>> successors(count);
    std::vector<bool> isLedTo(count);
    for (const Link& link : level.links) {
        successors[link.from.item].push_back(link.to.item);
        isLedTo[link.to.item] = true;
    }
    std::vector<std::uint32_t> ranks(count, 0);
    std::uint32_t deepest = 0;
    for (std::size_t at = 0; at < count; ++at) {
        const Item& item = level.items[at];
        if (isInner(item)) {
            // Dead code stands below what precedes it, as it would if it were reached.
            const bool isDead = !level.isDataFlow && !isLedTo[at] && item.role != Role::Turn;
            ranks[at] = std::max(ranks[at], isDead ? deepest + 1 : 1);
            deepest = std::max(deepest, ranks[at]);
            for (const std::uint32_t next : successors[at]) {
                ranks[next] = std::max(ranks[next], ranks[at] + 1);
            }
        }
    }
    for (std::size_t at = 0; at < count; ++at) {
        ranks[at] = level.items[at].role == Role::Exit ? deepest + 1 : ranks[at];
    }
    if (level.isDataFlow && std::ranges::all_of(level.items, isInner)) {
        narrowRanks(level, successors, ranks);
        return ranks;
    }
    for (std::size_t at = count; at-- > 0;) {
        if (level.items[at].hangsLow && !successors[at].empty()) {
            ranks[at] =
                ranks[std::ranges::min(successors[at], {}, [&](std::uint32_t next) { return ranks[next]; })] - 1;
        }
    }
    return ranks;
}

class Hopper {
public:
    explicit Hopper(Ranks& ranks) : ranks_(ranks) {}

    std::vector<std::uint32_t> split(const Link& link) {
        std::vector<std::uint32_t> hops;
        Pin from = link.from;
        const std::uint32_t lastRank = ranks_.slots[link.to.item].rank;
        for (std::uint32_t rank = ranks_.slots[from.item].rank + 1; rank <= lastRank; ++rank) {
            const Pin to = rank == lastRank ? link.to : Pin{lane(link.bundle, rank), 0};
            hops.push_back(hop(from, to, link));
            from = to;
        }
        return hops;
    }

private:
    std::uint32_t lane(std::uint32_t bundle, std::uint32_t rank) {
        const auto [at, isNew] = lanes_.try_emplace({bundle, rank}, ranks_.slots.size());
        if (isNew) {
            ranks_.slots.push_back({.item = {.role = Role::Lane}, .rank = rank});
        }
        return at->second;
    }

    std::uint32_t hop(Pin from, Pin to, const Link& link) {
        const auto [at, isNew] = hops_.try_emplace({from, to, link.bundle}, ranks_.hops.size());
        if (isNew) {
            const Role above = ranks_.slots[from.item].item.role;
            const Role below = ranks_.slots[to.item].item.role;
            const bool isThin = above >= Role::Turn && below >= Role::Turn;
            const bool touchesLane = above == Role::Lane || below == Role::Lane;
            const int weight = isThin ? laneWeight : touchesLane ? 1 : link.isSpine ? spineWeight : 2;
            ranks_.hops.push_back({from, to, link.bundle, weight});
        }
        return at->second;
    }

    Ranks& ranks_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> lanes_;
    std::map<std::tuple<Pin, Pin, std::uint32_t>, std::uint32_t> hops_;
};

} // namespace

Ranks rankLevel(const Level& level) {
    Ranks ranks;
    const std::vector<std::uint32_t> rankOf = rankItems(level);
    for (std::size_t at = 0; at < level.items.size(); ++at) {
        ranks.slots.push_back({level.items[at], rankOf[at]});
    }
    Hopper hopper(ranks);
    for (const Link& link : level.links) {
        ranks.hopsOfLink.push_back(hopper.split(link));
    }
    for (std::uint32_t at = 0; at < ranks.slots.size(); ++at) {
        const std::size_t rank = ranks.slots[at].rank;
        ranks.slotsOfRank.resize(std::max(ranks.slotsOfRank.size(), rank + 1));
        ranks.slotsOfRank[rank].push_back(at);
    }
    return ranks;
}

LevelLayout layOutLevel(const Level& level, const Engine& engine) {
    Ranks ranks = rankLevel(level);
    const int width = placeRanks(ranks, engine);
    const int pressed = level.isDataFlow ? pressRanks(ranks, width) : width;
    LevelLayout layout = routeRanks(ranks, level);
    layout.width = pressed;
    return layout;
}

} // namespace phiscope::graph
