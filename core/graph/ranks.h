#pragma once

#include "core/graph/level.h"

// A level in ranks, and the three things that are done to it in turn.

namespace phiscope::graph {

struct Slot {
    Item item;
    std::uint32_t rank = 0;
    int left = 0;
};

/// The part of one or more links that lies between two neighbouring ranks.
struct Hop {
    Pin from;
    Pin to;
    std::uint32_t bundle = 0;
    int weight = 1;
};

struct Ranks {
    /// The level's items, and then its lanes.
    std::vector<Slot> slots;
    std::vector<Hop> hops;
    std::vector<std::vector<std::uint32_t>> hopsOfLink;
    std::vector<std::vector<std::uint32_t>> slotsOfRank;

    int xOf(Pin pin) const { return slots[pin.item].left + pin.offset; }
};

/// Graphviz is never handed more slots than this.
constexpr std::size_t maxEngineSlots = 2500;

Ranks rankLevel(const Level& level);
/// Orders each rank and sets every `left`, with the leftmost at zero. Gives the width.
int placeRanks(Ranks& ranks, const Engine& engine);
/// Gives the ranks their heights, and draws the links through the gaps between them.
LevelLayout routeRanks(const Ranks& ranks, const Level& level);

} // namespace phiscope::graph
