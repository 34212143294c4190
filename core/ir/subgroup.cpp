#include "core/ir/subgroup.h"

#include "core/base/float_bits.h"

#include <limits>

namespace phiscope::ir {

std::optional<spv::GroupOperation> groupOperationOf(const Module& module, ValueId value) {
    if (!info(module[value].op).encoding.isScoped || module.literals(value).empty()) {
        return std::nullopt;
    }
    return static_cast<spv::GroupOperation>(module.literals(value)[0]);
}

ValueId clusterSizeOf(const Module& module, ValueId value) {
    const Op op = module[value].op;
    const auto operands = module.operands(value);
    const bool hasOne =
        (op == Op::SubgroupRotate || info(op).typing == Typing::Combine) && operands.size() > info(op).arity.operands;
    return hasOne ? operands[info(op).arity.operands] : ValueId();
}

std::optional<Op> combinerOf(Op op) {
    switch (op) {
    case Op::SubgroupIAdd: return Op::IAdd;
    case Op::SubgroupFAdd: return Op::FAdd;
    case Op::SubgroupIMul: return Op::IMul;
    case Op::SubgroupFMul: return Op::FMul;
    case Op::SubgroupSMin: return Op::SMin;
    case Op::SubgroupUMin: return Op::UMin;
    case Op::SubgroupFMin: return Op::FMin;
    case Op::SubgroupSMax: return Op::SMax;
    case Op::SubgroupUMax: return Op::UMax;
    case Op::SubgroupFMax: return Op::FMax;
    case Op::SubgroupBitwiseAnd: return Op::BitwiseAnd;
    case Op::SubgroupBitwiseOr: return Op::BitwiseOr;
    case Op::SubgroupBitwiseXor: return Op::BitwiseXor;
    case Op::SubgroupLogicalAnd: return Op::LogicalAnd;
    case Op::SubgroupLogicalOr: return Op::LogicalOr;
    case Op::SubgroupLogicalXor: return Op::LogicalNotEqual;
    default: return std::nullopt;
    }
}

std::uint64_t identityOf(Op op, std::uint32_t width) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    switch (op) {
    case Op::SubgroupIMul:
    case Op::SubgroupLogicalAnd: return 1;
    case Op::SubgroupFMul: return encodeFloat(1, width);
    case Op::SubgroupSMin: return lowBits(width - 1);
    case Op::SubgroupSMax: return lowBits(width - 1) + 1;
    case Op::SubgroupUMin:
    case Op::SubgroupBitwiseAnd: return lowBits(width);
    case Op::SubgroupFMin: return encodeFloat(infinity, width);
    case Op::SubgroupFMax: return encodeFloat(-infinity, width);
    default: return 0;
    }
}

SubgroupFeature featureOf(const Module& module, ValueId value) {
    using spv::Capability;
    // Newer than the oldest headers we build with.
    constexpr auto quadControl = static_cast<Capability>(5087);
    switch (module[value].op) {
    case Op::SubgroupElect: return {Capability::GroupNonUniform};
    case Op::SubgroupAll:
    case Op::SubgroupAny:
    case Op::SubgroupAllEqual: return {Capability::GroupNonUniformVote};
    case Op::SubgroupShuffle:
    case Op::SubgroupShuffleXor: return {Capability::GroupNonUniformShuffle};
    case Op::SubgroupShuffleUp:
    case Op::SubgroupShuffleDown: return {Capability::GroupNonUniformShuffleRelative};
    case Op::SubgroupRotate: return {Capability::GroupNonUniformRotateKHR, "SPV_KHR_subgroup_rotate"};
    case Op::QuadBroadcast:
    case Op::QuadSwap: return {Capability::GroupNonUniformQuad};
    case Op::QuadAll:
    case Op::QuadAny: return {quadControl, "SPV_KHR_quad_control"};
    default: break;
    }
    if (!combinerOf(module[value].op)) {
        return {Capability::GroupNonUniformBallot};
    }
    return {clusterSizeOf(module, value) ? Capability::GroupNonUniformClustered
                                         : Capability::GroupNonUniformArithmetic};
}

std::optional<Op> opForOlderOpcode(spv::Op opcode) {
    switch (opcode) {
    case spv::Op::OpSubgroupBallotKHR: return Op::SubgroupBallot;
    case spv::Op::OpSubgroupFirstInvocationKHR: return Op::SubgroupBroadcastFirst;
    case spv::Op::OpSubgroupReadInvocationKHR: return Op::SubgroupBroadcast;
    case spv::Op::OpSubgroupAllKHR: return Op::SubgroupAll;
    case spv::Op::OpSubgroupAnyKHR: return Op::SubgroupAny;
    case spv::Op::OpSubgroupAllEqualKHR: return Op::SubgroupAllEqual;
    default: return std::nullopt;
    }
}

} // namespace phiscope::ir
