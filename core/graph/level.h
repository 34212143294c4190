#pragma once

#include "core/graph/geometry.h"
#include "core/graph/graphviz.h"

#include <cstdint>
#include <vector>

// The inside of one construct, laid out alone. What it holds is only sizes here, so no text reaches Graphviz.

namespace phiscope::graph {

enum class Role : std::uint8_t {
    /// A box that wires may meet anywhere along its top and bottom.
    Box,
    Label,
    /// Laid out already, so its pins are fixed.
    Nested,
    /// Where a wire that runs upwards changes direction.
    Turn,
    /// Where wires cross the level's top and bottom.
    Entry,
    Exit,
    /// Keeps room for a wire in a rank that it passes.
    Lane,
};

struct Item {
    Role role = Role::Box;
    int width = 0;
    int height = 0;
    /// It stays close above what it leads to, not close below what leads to it.
    bool hangsLow = false;
};

struct Pin {
    std::uint32_t item = 0;
    /// From the item's left side.
    int offset = 0;

    friend auto operator<=>(Pin, Pin) = default;
};

struct Link {
    Pin from;
    Pin to;
    /// Links of a bundle share their source or their target, and run together as far as they can.
    std::uint32_t bundle = 0;
    /// It is the main way down, and is kept straight before others are.
    bool isSpine = false;
};

/// Links lead from entries, through the other items in rising order, to exits.
struct Level {
    bool isDataFlow = false;
    std::vector<Item> items;
    std::vector<Link> links;
};

struct LevelLayout {
    int width = 0;
    int height = 0;
    /// The top left corner of each item.
    std::vector<Point> items;
    std::vector<std::vector<Point>> links;
};

LevelLayout layOutLevel(const Level& level, const Engine& engine);

} // namespace phiscope::graph
