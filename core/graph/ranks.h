#pragma once

#include "core/graph/level.h"

// A level in ranks, and the things that are done to it in turn.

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

/// Data flow is pressed into this width where its ranks allow, which is what the pane has in a window 1440 wide.
constexpr int dataFlowWidth = 600;

Ranks rankLevel(const Level& level);
/// Orders each rank and sets every `left`, with the leftmost at zero. Gives the width.
int placeRanks(Ranks& ranks, const Engine& engine);
/// Moves slots sideways, in their order, until all lie within `dataFlowWidth` or the widest rank. Gives the width.
int pressRanks(Ranks& ranks, int width);
/// Gives the ranks their heights, and draws the links through the gaps between them.
LevelLayout routeRanks(const Ranks& ranks, const Level& level);

} // namespace phiscope::graph
