#pragma once

#include "core/eval/interpreter.h"
#include "core/gpu/replay/quad.h"

// A plan in the interpreter's terms, so that it runs on the very inputs that a device gets.

namespace phiscope::gpu {

eval::Texture textureOf(const Image& image, bool linear);
/// At the slots that the shader declares.
eval::Resources resourcesOf(const Plan& plan, const Interface& interface);
/// At the slots that the job's own programs declare.
eval::Resources resourcesOf(const Job& job);

Texel numbersOfTexel(const eval::Texel& texel, Scalar channel);
Texel numbersOfOutput(const eval::Numbers& numbers, Scalar scalar);

/// The entry point, the specialization constants and the size of the dispatch.
eval::RunOptions runOptionsFor(const Shader& shader, const Inputs& inputs, const Plan& plan);

eval::Varyings vertexInputs(const Plan& plan, const Interface& interface, std::uint32_t vertex);
eval::Varyings vertexInputs(const Job& job, const Interface& interface, std::uint32_t vertex);
std::array<eval::Varyings, 4> fragmentInputs(const Quad& quad);

/// What a run left in the resources, as a device would return it, so that `compare` and the rest apply.
/// What the resources lack, such as an attachment, is as it started.
Outcome outcomeOf(const Plan& plan, const eval::Resources& resources);
Outcome outcomeOf(const Job& job, const eval::Resources& resources);

/// Runs every workgroup of a compute shader in turn. The step limit is for each. Throws Error.
Outcome interpretDispatch(const ir::Module& module, const Shader& shader, const Plan& plan, eval::RunOptions options);

} // namespace phiscope::gpu
