#pragma once

#include "core/gpu/job/job.h"

#include <array>

// The invocations of a job's last program, which is the shader that its plan was made for. They are numbered by pixel,
// by vertex or by global invocation id, row after row, and so are workgroups.

namespace phiscope::blame {

using Place = std::array<std::uint32_t, 3>;

gpu::Extent invocationsOf(const gpu::Job& job);

std::uint32_t numberOfInvocation(gpu::Extent all, Place place);
Place placeOfInvocation(gpu::Extent all, std::uint32_t number);

std::uint32_t workgroupOf(const gpu::Job& job, std::uint32_t invocation);
/// By their local indices, which is also their sorted order.
std::vector<std::uint32_t> invocationsOfWorkgroup(const gpu::Job& job, std::uint32_t workgroup);

} // namespace phiscope::blame
