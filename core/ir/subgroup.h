#pragma once

#include "core/ir/module.h"

// What the subgroup operations of ops.def have beyond their rows.

namespace phiscope::ir {

/// Reduce, InclusiveScan, ExclusiveScan or ClusteredReduce; none for an op that has no such literal.
std::optional<spv::GroupOperation> groupOperationOf(const Module& module, ValueId value);

/// The constant that sizes the clusters of a clustered reduction or rotation; none for any other instruction.
ValueId clusterSizeOf(const Module& module, ValueId value);

/// The op of two operands that a reduction or a scan applies: IAdd for SubgroupIAdd. Unlike FMin and FMax, their
/// subgroup forms must pass over a NaN.
std::optional<Op> combinerOf(Op op);

/// The bits of one lane of what an exclusive scan gives its first invocation, for numbers of a width.
std::uint64_t identityOf(Op op, std::uint32_t width);

/// What a module must declare to use an instruction.
struct SubgroupFeature {
    spv::Capability capability = spv::Capability::GroupNonUniform;
    std::string_view extension;
};
SubgroupFeature featureOf(const Module& module, ValueId value);

/// The op for an instruction of SPV_KHR_shader_ballot or SPV_KHR_subgroup_vote, which have the same operands.
std::optional<Op> opForOlderOpcode(spv::Op opcode);

} // namespace phiscope::ir
