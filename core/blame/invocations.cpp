#include "core/blame/invocations.h"

namespace phiscope::blame {

gpu::Extent invocationsOf(const gpu::Job& job) {
    if (!job.draw) {
        return {job.groups.width * job.workgroup.width, job.groups.height * job.workgroup.height,
                job.groups.depth * job.workgroup.depth};
    }
    return job.programs.back().stage == gpu::Stage::Vertex ? gpu::Extent{job.draw->vertexCount}
                                                           : job.images[job.draw->depthImage].extent;
}

std::uint32_t numberOfInvocation(gpu::Extent all, Place place) {
    return (place[2] * all.height + place[1]) * all.width + place[0];
}

Place placeOfInvocation(gpu::Extent all, std::uint32_t number) {
    return {number % all.width, number / all.width % all.height, number / all.width / all.height};
}

std::uint32_t workgroupOf(const gpu::Job& job, std::uint32_t invocation) {
    const auto [x, y, z] = placeOfInvocation(invocationsOf(job), invocation);
    return numberOfInvocation(job.groups, {x / job.workgroup.width, y / job.workgroup.height, z / job.workgroup.depth});
}

std::vector<std::uint32_t> invocationsOfWorkgroup(const gpu::Job& job, std::uint32_t workgroup) {
    const gpu::Extent all = invocationsOf(job);
    const gpu::Extent size = job.workgroup;
    const auto [x, y, z] = placeOfInvocation(job.groups, workgroup);
    std::vector<std::uint32_t> members;
    for (std::uint32_t at = 0; at < size.count(); ++at) {
        const auto [right, down, back] = placeOfInvocation(size, at);
        members.push_back(
            numberOfInvocation(all, {x * size.width + right, y * size.height + down, z * size.depth + back}));
    }
    return members;
}

} // namespace phiscope::blame
