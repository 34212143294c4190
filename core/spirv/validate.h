#pragma once

#include "core/spirv/module.h"

#include <chrono>
#include <optional>

namespace phiscope::spirv {

/// `spv1.3`: the environment that a module is judged in unless the user picks another.
std::string universalEnvironment(Version version);

/// The oldest Vulkan that takes a version: `vulkan1.1`.
std::string vulkanEnvironment(Version version);

/// Every name that `validate` takes for Vulkan and for the universal environments.
std::span<const std::string_view> environments();

/// The first fault of a module, or nothing if it is valid, with scalar block layout allowed.
/// An empty environment means the module's own universal one. Throws Error for an unknown name, and when the validator
/// takes longer than `patience`, which by default grows with the module from a minute.
std::optional<Diagnostic> validate(const Module& module, std::string_view environment = {},
                                   std::optional<std::chrono::milliseconds> patience = {});

} // namespace phiscope::spirv
