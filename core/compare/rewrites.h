#pragma once

#include "core/compare/comparison.h"
#include "core/compare/match.h"

namespace phiscope::compare {

/// By side and row, how much it matters that a row differs from its partner, or has none. Each is judged as if all
/// partners had equal values, so a rewrite is seen for what it is beside a real difference too.
std::array<std::vector<Weight>, 2> weighRewrites(const std::array<ir::Module, 2>& modules,
                                                 const std::array<Digest, 2>& digests, const Matching& matching);

} // namespace phiscope::compare
