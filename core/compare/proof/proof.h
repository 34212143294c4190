#pragma once

#include "core/compare/function_keys.h"
#include "core/compare/places.h"
#include "core/compare/proof/algebra.h"

namespace phiscope::compare {

/// The tightest tolerance within which two modules can be shown to do the same, whatever their inputs: the same
/// outputs, the same writes to memory in the same order, and the same discards. An output that is Invariant must be
/// exact. Nothing if that cannot be shown, which proves no difference. The work is bounded by the modules' sizes.
std::optional<Tolerance> proveSame(const std::array<ir::Module, 2>& modules, const FunctionKeys& functionKeys,
                                   MatrixReading matrices);

} // namespace phiscope::compare
