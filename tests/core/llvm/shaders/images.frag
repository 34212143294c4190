#version 460
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) uniform sampler2D flat2d;
layout(binding = 1) uniform samplerCubeArray cubes;
layout(binding = 2) uniform sampler2DArrayShadow shadows;
layout(binding = 3) uniform sampler3D volume;
layout(binding = 4) uniform sampler2DMS samples;
layout(binding = 5) uniform samplerBuffer texels;
layout(binding = 6, r32ui) uniform uimage2D counts;
layout(binding = 7, r32ui) uniform uimageBuffer tallies;
layout(binding = 8, input_attachment_index = 0) uniform subpassInput below;
layout(set = 1, binding = 0) uniform texture2D many[];
layout(set = 1, binding = 1) uniform sampler smoothly;
layout(location = 0) in vec4 at;
layout(location = 1) flat in int which;
layout(location = 2) noperspective centroid in vec2 more[3];
layout(location = 0) out vec4 colour;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    colour = texture(flat2d, at.xy, 0.5) + textureProj(flat2d, at) + textureLodOffset(flat2d, at.xy, at.z, ivec2(1, -2));
    colour += textureGrad(cubes, at, dFdx(at.xyz), dFdyFine(at.xyz)) + textureLod(volume, at.xyz, 0.0);
    colour += texture(shadows, at) + textureGather(shadows, at.xyz, at.w) + textureGather(flat2d, at.xy, 2);
    colour += textureGatherOffsets(flat2d, at.xy, ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3)));
    colour += texelFetch(samples, pixel, gl_SampleID) + texelFetch(flat2d, pixel, which) + texelFetch(texels, which);
    colour += texture(nonuniformEXT(sampler2D(many[which], smoothly)), more[which]) + subpassLoad(below);
    colour.xyz += vec3(textureSize(cubes, 1)) + float(textureQueryLevels(volume) + textureSamples(samples));
    colour.xy += textureQueryLod(flat2d, at.xy) + interpolateAtOffset(at.xy, more[0]) + interpolateAtSample(at.zw, which);
    vec4 texel;
    if (sparseTexelsResidentARB(sparseTextureClampARB(flat2d, at.xy, at.z, texel))) {
        colour += texel;
    }
    if (colour.x < 0.0) {
        demote;
    }
    colour.w += float(imageAtomicAdd(counts, pixel, 1u) + imageAtomicCompSwap(tallies, which, 1u, 2u));
    imageStore(counts, pixel.yx, imageLoad(counts, pixel) + uint(helperInvocationEXT()));
    if (!gl_FrontFacing) {
        discard;
    }
    gl_FragDepth = fwidth(at.z);
}
