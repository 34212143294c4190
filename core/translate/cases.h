#pragma once

#include "core/cf/tree.h"
#include "core/ir/builder.h"

namespace phiscope::translator {

/// `case 1, 3`, `default`
std::string caseLabel(const cf::Node& node, const ir::Type& selector);

/// Builds the condition of the first of `remaining`, given that every run which took an earlier case has left the
/// switch or is falling through. `fallsIn` is the condition of the case before it, if that falls into it.
ir::ValueId caseCondition(ir::Builder& builder, const cf::Tree& tree, ir::ValueId selector,
                          std::span<const cf::NodeId> remaining, ir::ValueId fallsIn);

} // namespace phiscope::translator
