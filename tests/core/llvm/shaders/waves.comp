#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_null_initializer : require
layout(local_size_x = 32, local_size_y = 4) in;
layout(buffer_reference) buffer Far { vec4 values[]; };
layout(push_constant) uniform Push { Far far; float16_t scale; };
layout(binding = 0) coherent buffer Data { float total; uint64_t big; double precise64; uint8_t bytes[4]; uint words[]; };
shared uint tile[128] = {};

void main() {
    uint own = words[gl_GlobalInvocationID.x];
    tile[gl_LocalInvocationIndex] = subgroupExclusiveAdd(own) + subgroupClusteredXor(own, 4) + subgroupQuadSwapDiagonal(own);
    barrier();
    uvec4 ballot = subgroupBallot(own > 3u) & gl_SubgroupLtMask;
    own = subgroupShuffle(tile[own % 128u], own) + subgroupBallotBitCount(ballot) + subgroupBroadcastFirst(own);
    if (subgroupElect() || subgroupAllEqual(own)) {
        atomicAdd(total, subgroupMin(far.values[own].y * float(scale)));
        atomicMax(big, uint64_t(own) << 20);
        atomicCompSwap(tile[0], own, gl_SubgroupID);
    }
    precise64 = subgroupInclusiveMul(sqrt(precise64) / double(own));
    bytes[own & 3u] = uint8_t(words.length() + int(subgroupAnd(own == 7u)));
}
