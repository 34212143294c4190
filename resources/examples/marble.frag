// No branch and no phi, like most real shaders: what there is to see is the flow of values.
#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    vec2 p = 2.2 * (uv - 0.5);
    float rim = dot(p, p);
    vec3 normal = vec3(p, sqrt(max(1.0 - rim, 0.0)));
    vec3 light = normalize(vec3(-0.5, -0.6, 0.7));
    float vein = sin(9.0 * normal.y + 3.0 * sin(5.0 * normal.x + 4.0 * normal.z));
    vec3 stone = mix(vec3(0.0, 0.35, 0.5), vec3(0.75, 0.95, 0.9), smoothstep(-0.2, 1.0, vein));
    float shine = pow(max(reflect(-light, normal).z, 0.0), 40.0);
    vec3 lit = stone * (0.2 + max(dot(normal, light), 0.0)) + shine;
    pixel = vec4(mix(lit, vec3(0.06, 0.07, 0.1), smoothstep(0.98, 1.0, rim)), 1.0);
}
