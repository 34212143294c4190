#pragma once

#include "core/gpu/vulkan/pipeline.h"

namespace phiscope::gpu::vulkan {

/// Uploads the job's data, runs it, waits for as long as it takes, and reads the results back.
Outcome execute(const Context& context, const Pipeline& pipeline, const Job& job);

} // namespace phiscope::gpu::vulkan
