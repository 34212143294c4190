#pragma once

#include "core/eval/layout.h"
#include "core/eval/recording.h"

namespace phiscope::eval {

/// A scalar or a vector, from the first of some cells: `0.5`, `(1.0, nan)`.
std::string leafText(const ir::Types& types, ir::TypeId type, std::span<const Cell> cells, Recording::Digits digits);

/// Any value, of which the cells may be only the first: `{0.5, (3, -3), …}`. Empty if it has no number.
std::string valueText(const ir::Module& module, const Layouts& layouts, ir::TypeId type, std::span<const Cell> cells,
                      Recording::Digits digits);

} // namespace phiscope::eval
