#pragma once

#include "core/eval/numbers.h"

#include <map>

namespace phiscope::ir {
class Module;
}

namespace phiscope::eval {

/// None unless the value is an Op::Constant with a shape.
std::optional<Numbers> constantOf(const ir::Module& module, ir::ValueId value);

/// The module's scalar and vector constants, with specialization constants at their defaults and the expressions
/// over those worked out.
std::map<ir::ValueId, Numbers> evaluateGlobals(const ir::Module& module);

} // namespace phiscope::eval
