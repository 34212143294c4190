#version 460
#extension GL_EXT_integer_dot_product : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { uint words[]; };

// Variables hide constants from glslang, so that `fold` gets them.
void main() {
    vec4 v = vec4(0.25, -1, 3, 0);
    uint n = 3;
    u8vec4 bytes = u8vec4(1, 2, 3, 200);
    v[n] = v[n - 1] + unpackHalf2x16(packUnorm4x8(v)).y;
    v.zx = unpackSnorm2x16(dotPacked4x8EXT(n, n) + dotAccSatEXT(bytes, bytes, n));
    words[0] = uint(unpackDouble2x32(packDouble2x32(uvec2(n)) * dot(v, v)).y) + pack32(bytes);
    words[1] = uint(float16_t(ldexp(v.x, int(n)))) + bitfieldExtract(n, 1, int(n)) + uint(any(isnan(v)));
}
