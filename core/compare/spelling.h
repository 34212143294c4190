#pragma once

#include "core/compare/comparison.h"
#include "core/compare/match.h"

namespace phiscope::compare {

/// Prints the rows of two matched digests with their operands as they were compared: `fmul uv.yx, vec2(t.1, 2.0)`.
class Spelling {
public:
    /// All must outlive it.
    Spelling(const std::array<ir::Module, 2>& modules, const std::array<Digest, 2>& digests, const Matching& matching);

    /// What differs from the row `against` on the other side, if there is one, is marked.
    text::StyledText printRow(Side side, std::uint32_t row, std::uint32_t against) const;
    text::StyledText printItem(Side side, std::uint32_t item) const;
    /// For a row of the second side, its operands that have another name in the first: `%57 is sum.2`.
    std::string namesInTheFirst(std::uint32_t row) const;
    /// Where the pipeline finds the operands of a row: `gain is at offset 4`.
    std::string placesOfOperands(Side side, std::uint32_t row) const;

private:
    std::string rowName(Side side, std::uint32_t row) const;
    std::string sourceName(Side side, const Lane& lane) const;
    std::string spellRun(Side side, std::span<const Lane> run) const;
    std::string spellPlace(Side side, ir::ValueId value) const;
    std::string spell(Side side, ir::ValueId value) const;

    const std::array<ir::Module, 2>& modules_;
    const std::array<Digest, 2>& digests_;
    const Matching& matching_;
};

} // namespace phiscope::compare
