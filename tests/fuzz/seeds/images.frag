#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_debug_printf : require
layout(binding = 0) uniform sampler2D pictures[];
layout(binding = 1) uniform texture2DArray layers;
layout(binding = 2) uniform samplerShadow comparer;
layout(binding = 3, r32ui) uniform uimage2D counts;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int which;
layout(location = 0) out vec4 colour;

bool isFaint(float alpha) {
    if (alpha < 0.0) discard;
    return alpha < 0.5;
}

void main() {
    colour = texture(pictures[nonuniformEXT(which)], uv) + textureGrad(pictures[0], uv, dFdx(uv), dFdy(uv));
    for (int i = 0; i < 2; i += isFaint(colour.a) ? 1 : 2) {
        colour += texelFetch(pictures[1], textureSize(pictures[1], 0) / 2, i) + textureGather(pictures[1], uv, 1);
    }
    colour.r += texture(sampler2DArrayShadow(layers, comparer), vec4(interpolateAtCentroid(uv), 0, 0.5));
    if (which == 3) demote;
    imageStore(counts, ivec2(uv), uvec4(imageAtomicAdd(counts, ivec2(0), 1u)));
    debugPrintfEXT("%f", colour.r);
}
