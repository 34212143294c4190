#pragma once

#include "core/gpu/reflect/interface.h"
#include "core/spirv/module.h"

#include <memory>

namespace phiscope::gpu {

/// The stage, if it is one that can be previewed.
std::optional<Stage> stageOf(spv::ExecutionModel model);

/// `module` holds the program's words. Throws CannotRun.
const spirv::EntryPoint& entryPointOf(const spirv::Module& module, const Program& program);

/// `fragment`.
std::string_view stageName(Stage stage);

/// The module must be valid for Vulkan, and the entry point have a stage. Throws CannotRun for what cannot be bound.
Interface reflect(std::shared_ptr<const spirv::Module> module, const spirv::EntryPoint& entry);

} // namespace phiscope::gpu
