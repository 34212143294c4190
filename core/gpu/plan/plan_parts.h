#pragma once

#include "core/gpu/plan/plan.h"

// The halves of makePlan.

namespace phiscope::gpu {

/// Descriptors, push constants and the memory behind addresses, for the shader and its paired vertex shader.
void planResources(const Shader& shader, const Inputs& inputs, Plan& plan);

/// The mesh, the other stage and the attachments of a vertex or fragment shader.
void planDraw(const Shader& shader, const Inputs& inputs, Plan& plan);

/// Moves the shader's variables to the plan's slots.
void rebind(const Plan& plan, const Shader& shader, Patch& patch);

/// Where the two are matched by name, moves the vertex shader's outputs to the locations of their namesakes.
void relocateOutputs(const Shader& vertexShader, const Shader& fragmentShader, Patch& patch);

template <class Item>
std::uint32_t add(std::vector<Item>& items, Item item) {
    items.push_back(std::move(item));
    return static_cast<std::uint32_t>(items.size() - 1);
}

} // namespace phiscope::gpu
