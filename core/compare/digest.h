#pragma once

#include "core/compare/places.h"
#include "core/ir/printer.h"

// A module as the rows that are compared. What only moves numbers about has no row: copies, swizzles, access chains and
// loads of what cannot change are looked through, so that an operand says where each of its lanes really comes from.

namespace phiscope::compare {

/// A lane of a row's result, or a leaf: something that is the same in every module, such as a constant or an input.
struct Lane {
    Hash leaf = 0;
    std::uint32_t row = none;
    /// In the row, or else in `source` or `item`.
    std::uint32_t index = 0;
    // A leaf is named after one of these.
    ir::ValueId source;
    std::uint32_t item = none;
};

/// A value as a run of lanes. For a pointer, and for an aggregate that lies in constant memory, they are the place,
/// its base if it has one, and its indices.
struct Term {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t place = none;
};

/// What a row must keep its position among.
enum class Bond : std::uint8_t {
    /// A variable: nothing.
    Free,
    /// Between the same two rows of control flow.
    Region,
    /// Between the same two fixed rows, as a load must be.
    Memory,
    /// Likewise, but nothing refers to it: the only store to an output there.
    Output,
    // These are fixed: each must follow the one before.
    Effect,
    Control,
};

struct Row {
    ir::Row shown;
    Bond bond = Bond::Region;
    /// The op alone.
    Hash kind = 0;
    /// All that it is, but for what its operands' lanes come from.
    Hash label = 0;
    /// Of all its operands together.
    Term operands;
    /// If its first two operands can change places, the lanes of each.
    std::uint32_t commuting = 0;
    /// For a row that opens a construct, those that start its second arm and close it.
    std::uint32_t secondArm = none;
    std::uint32_t close = none;

    bool isFixed() const { return bond >= Bond::Effect; }
};

/// A hash of a row's label and its operands, which is the same whichever way round commuting operands stand.
template <typename HashOfLane>
Hash foldLanes(const Row& row, std::span<const Lane> operands, HashOfLane hashOfLane) {
    std::array<Hash, 3> parts{};
    for (std::size_t at = 0; at < operands.size(); ++at) {
        Hash& part = parts[at < std::size_t{2} * row.commuting ? at / row.commuting : 2];
        part = hashOf(part, hashOfLane(operands[at]));
    }
    return hashOf(row.label, parts[0] + parts[1], parts[2]);
}

struct Digest {
    std::vector<Row> rows;
    std::vector<Lane> lanes;
    /// By value. A value that nothing uses may have an empty one.
    std::vector<Term> terms;
    std::vector<Place> places;
    std::vector<Item> items;
    /// The items that are listed and that the code uses, in order.
    std::vector<std::uint32_t> interface;
    /// The blocks, and the structs and arrays in them, that a row takes whole.
    std::vector<std::uint32_t> takenWhole;

    std::span<const Lane> lanesOf(Term term) const { return std::span(lanes).subspan(term.first, term.count); }
};

/// `functionKeys` gives each function the number that it shares with its counterpart, and they follow in its order.
Digest digest(const ir::Module& module, std::span<const std::uint32_t> functionKeys,
              MatrixReading matrices = MatrixReading::ByBytes);

} // namespace phiscope::compare
