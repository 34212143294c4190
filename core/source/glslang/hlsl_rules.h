#pragma once

#include "core/spirv/module.h"

// Where glslang's plain output for HLSL falls short of what Vulkan takes.

namespace phiscope::source {

bool hasBufferBlock(const spirv::Module& module);

/// Whether it breaks Vulkan's rules, or keeps a texture, a sampler or a buffer in a variable of its own.
bool needsLegalizing(const spirv::Module& module);

struct Rebound {
    std::vector<spirv::Word> words;
    /// `albedo to 2`, for each resource that was moved.
    std::vector<std::string> moves;
};

/// `b0`, `t0`, `s0` and `u0` are four registers, and all become binding 0. This moves all but the first to free
/// bindings. A texture and a sampler may share one.
Rebound withBindingsApart(const spirv::Module& module);

} // namespace phiscope::source
