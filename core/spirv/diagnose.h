#pragma once

#include "core/spirv/module.h"

#include <optional>

namespace phiscope::spirv {

/// What to tell a user about a module's validity, in the file's own names. An error means that `validate` rejects it,
/// and says more: how types that look alike differ, and which version would allow it. A warning means that it is
/// valid, but that a shader breaks Vulkan's rules where no environment is given, or that it needs a device feature
/// where a Vulkan is. Three-address code is judged by its `structuredTwin`. Throws Error as `validate` does.
std::optional<Diagnostic> diagnose(const Module& module, std::string_view environment = {});

} // namespace phiscope::spirv
