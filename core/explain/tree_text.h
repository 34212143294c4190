#pragma once

#include "core/text/styled_text.h"
#include "core/translation.h"

namespace phiscope::spirv {
class Listing;
}

namespace phiscope::report {

/// `loop %12, merge %20`, `case 1, 3`, `%14`
text::StyledText printTreeNode(const Translation& translation, const spirv::Listing& listing, cf::NodeId node);
/// `loop break → %20`
text::StyledText printBranch(const Translation& translation, const spirv::Listing& listing, cf::BranchId branch);

} // namespace phiscope::report
