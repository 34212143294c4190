#pragma once

#include "core/graph/diagram.h"
#include "core/graph/level.h"

// A diagram as the layout needs it: a tree in which no cell has many children, and wires that all run downwards.

namespace phiscope::graph {

struct Cell {
    /// None for a turn, for the root, and for a run of a long list.
    BoxId box;
    Role role = Role::Nested;
    bool hangsLow = false;
    std::uint32_t parent = 0;
    std::uint32_t depth = 0;
    /// Its position among its parent's children.
    std::uint32_t row = 0;
    std::vector<std::uint32_t> children;
};

/// A part of an edge, from an earlier cell to a later one.
struct Leg {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    EdgeKind kind = EdgeKind::Flow;
    /// The edge takes it from its end to its start.
    bool isReversed = false;
    std::uint32_t bundle = 0;
};

struct Cells {
    /// The root is first.
    std::vector<Cell> cells;
    /// The root first, and each cell before its children.
    std::vector<std::uint32_t> order;
    /// In the order of the edges and along each. Those of edge `n` are from `firstLeg[n]` to `firstLeg[n + 1]`.
    std::vector<Leg> legs;
    std::vector<std::size_t> firstLeg;
};

Cells cellsOf(const Diagram& diagram);

} // namespace phiscope::graph
