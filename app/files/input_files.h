#pragma once

#include "core/workbench/input_request.h"

namespace phiscope::app {

/// How both programs read the user's data. A picture that is larger than a texture may be is scaled down.
workbench::InputFiles inputFiles();

} // namespace phiscope::app
