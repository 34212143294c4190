#pragma once

#include "core/base/diagnostic.h"

#include <vector>

namespace phiscope::source {

/// The errors and warnings of glslang's log. A place in another file than `fileName` stays in the message.
std::vector<Diagnostic> parseLog(const std::string& log, const std::string& fileName);

} // namespace phiscope::source
