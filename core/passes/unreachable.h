#pragma once

#include "core/ir/builder.h"

namespace phiscope::passes {

/// After a construct was taken apart: empties what no run gets to any more, and takes the sources that came from there
/// out of the phis.
void removeUnreachableCode(ir::Builder& builder, ir::NodeId function);

} // namespace phiscope::passes
