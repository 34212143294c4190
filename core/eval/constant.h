#pragma once

#include "core/eval/numbers.h"

namespace phiscope::ir {
class Module;
}

namespace phiscope::eval {

/// None unless the value is an Op::Constant with a shape.
std::optional<Numbers> constantOf(const ir::Module& module, ir::ValueId value);

} // namespace phiscope::eval
