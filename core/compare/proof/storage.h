#pragma once

#include "core/compare/places.h"
#include "core/compare/proof/algebra.h"

// Where a shader keeps things. A variable that only this invocation sees is a run of cells, one for each scalar, so it
// makes no difference whether a compiler has split it or made values of it. All other memory is one cell, which holds
// the history of what was done to it.

namespace phiscope::compare {

/// The contents of each cell.
using Cells = std::vector<Expression>;
inline constexpr std::size_t memoryCell = 0;

/// What a pointer points at, but for the indices that only a run knows, which go beside it as Scalars.
struct Address {
    /// How an index that is no constant moves through cells.
    struct Step {
        std::uint32_t stride = 0;
        std::uint32_t count = 0;
    };

    ir::TypeId type;
    /// In memory. Its base, if it has one, is the first of the Scalars.
    std::optional<Place> place;
    std::uint32_t cell = 0;
    std::vector<Step> steps;
    /// Each place in memory that the steps can lead to, the last step counting fastest. Empty if they are many.
    std::vector<Place> candidates;
    /// Of the decorations on the way, such as NonUniform.
    Hash marks = 0;
};

/// An output's scalar.
struct OutputCell {
    Hash place = 0;
    std::uint32_t cell = 0;
    bool isInvariant = false;
};

/// Types as runs of scalars, and the cells of one entry point. All throw NoProof for a type that is too large.
class Storage {
public:
    Storage(const ir::Module& module, const ir::EntryPoint& entry, Places& places);

    const std::vector<eval::Shape>& shapesOf(ir::TypeId type);
    /// Where a part starts among the scalars of its type.
    std::uint32_t offsetOfPart(ir::TypeId type, std::uint32_t index);

    const std::vector<eval::Shape>& cellShapes() const { return cellShapes_; }
    /// The variables that are cells, each with its first.
    const std::map<ir::ValueId, std::uint32_t>& variables() const { return variables_; }
    const std::vector<OutputCell>& outputs() const { return outputs_; }

    /// Of a pointer that is no access chain.
    Address start(ir::ValueId pointer);
    void step(Address& address, std::uint64_t index);
    void step(Address& address, ir::ValueId index);
    /// For each scalar there, what tells it from all others behind the same base and indices.
    std::vector<Hash> hashesOf(const Place& place);

private:
    std::size_t countScalars(ir::TypeId type, std::uint32_t depth = 0);
    void addCells(ir::ValueId variable);

    const ir::Module& module_;
    Places& places_;
    std::map<ir::TypeId, std::size_t> counts_;
    std::map<ir::TypeId, std::vector<eval::Shape>> shapes_;
    std::vector<eval::Shape> cellShapes_{noNumber};
    std::map<ir::ValueId, std::uint32_t> variables_;
    std::vector<OutputCell> outputs_;
};

} // namespace phiscope::compare
