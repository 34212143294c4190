#pragma once

#include "core/eval/numbers.h"

#include <map>

namespace phiscope::ir {
class Module;
}

namespace phiscope::eval {

/// None unless the value is an Op::Constant with a shape.
std::optional<Numbers> constantOf(const ir::Module& module, ir::ValueId value);

/// The module's scalar and vector constants, with the expressions over specialization constants worked out.
/// Those have their defaults, unless `specValues` has their SpecId.
std::map<ir::ValueId, Numbers> evaluateGlobals(const ir::Module& module,
                                               const std::map<std::uint32_t, double>& specValues = {});

} // namespace phiscope::eval
