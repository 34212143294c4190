#pragma once

#include "core/compare/comparison.h"
#include "core/compare/function_keys.h"
#include "core/compare/match.h"

namespace phiscope::compare {

/// Two modules in normal form, with their rows paired.
struct Alignment {
    Alignment(std::array<ir::Module, 2> both, MatrixReading reading) : modules(std::move(both)), matrices(reading) {}

    const Row& row(Side side, std::uint32_t index) const { return digests[side].rows[index]; }
    /// Whether some matrix is stored by rows on one side and by columns on the other.
    bool differsInMatrixOrder() const;

    std::array<ir::Module, 2> modules;
    MatrixReading matrices;
    FunctionKeys functionKeys = pairFunctions(modules);
    std::array<Digest, 2> digests{digest(modules[First], functionKeys[First], matrices),
                                  digest(modules[Second], functionKeys[Second], matrices)};
    Matching matching{digests[First], digests[Second]};
};

/// The interface and then the code, not yet weighed.
std::vector<Line> listLines(const Alignment& alignment);

void weighLines(const Alignment& alignment, std::span<Line> lines);

} // namespace phiscope::compare
