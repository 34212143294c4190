#pragma once

#include "views/common/workspace.h"

namespace phiscope::app {

/// The workspace's function, step and selection, as they are called in another version of its module.
/// What has no counterpart there is none. `translated` may be null.
views::Workspace::Place carryPlaceOver(const views::Workspace& workspace, const spirv::Module& module,
                                       const views::Translated* translated);

} // namespace phiscope::app
