#pragma once

#include "app/files/json_field.h"
#include "app/files/project_chain.h"

// The parts of a project that came with its version 2. What reads them throws Error.

namespace phiscope::app {

Json chainToJson(const ProjectChain& chain);
/// `own` is the project's module.
ProjectChain chainFromJson(const JsonField& json, const std::shared_ptr<const spirv::Module>& own);

/// Whether the inputs have more than edits, a time, a mesh and a vertex shader.
bool needsInputSet(const gpu::Inputs& inputs);
Json inputSetToJson(const gpu::Inputs& inputs);
gpu::Inputs inputSetFromJson(const JsonField& json);

} // namespace phiscope::app
