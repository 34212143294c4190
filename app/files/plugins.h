#pragma once

#include "core/passes/definition.h"

#include <span>
#include <string>
#include <vector>

namespace phiscope::app {

/// The passes of some shared libraries, which stay loaded for good. Throws Error, naming the file, for one that cannot
/// be loaded, is no plug-in, was built against another phiscope, or has a pass whose name cannot be used.
std::vector<passes::Definition> loadPlugins(std::span<const std::string> paths);

} // namespace phiscope::app
