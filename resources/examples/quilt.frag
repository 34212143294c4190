// Each case adds its own motif and falls into the next, so a tile wears every motif from its case on.
#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    ivec2 tile = ivec2(uv * 5.0) - 2;
    vec2 p = abs(fract(uv * 5.0) - 0.5);
    vec3 color = vec3(0.07, 0.16, 0.25);
    switch (abs(tile.x) + abs(tile.y)) {
    case 0:
        color = mix(vec3(0.96, 0.91, 0.8), color, smoothstep(0.46, 0.47, max(p.x, p.y)));
    case 1:
        color = mix(vec3(0.9, 0.4, 0.3), color, smoothstep(0.43, 0.44, length(p)));
    case 2:
        color = mix(vec3(0.95, 0.75, 0.35), color, smoothstep(0.36, 0.38, p.x + p.y));
    case 3:
        color = mix(vec3(0.15, 0.6, 0.56), color, smoothstep(0.16, 0.17, length(p)));
        break;
    default:
        color = mix(color, vec3(0.15, 0.6, 0.56), smoothstep(0.5, 0.51, length(p - 0.5)));
    }
    pixel = vec4(color, 1.0);
}
