// The smallest case for a phi: `color` is stored on two paths, and read where they meet.
#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    float glow = 0.012 / (0.01 + dot(uv - 0.5, uv - 0.5));
    vec3 color;
    if (uv.y < 0.6) {
        color = mix(vec3(0.1, 0.05, 0.3), vec3(1.2, 0.4, 0.3), uv.y);
    } else {
        color = vec3(0.05, 0.08, 0.25);
        glow *= 1.2 + sin(24.0 / (uv.y - 0.5) + sin(30.0 * uv.x));
    }
    pixel = vec4(color + glow * vec3(1.0, 0.7, 0.35), 1.0);
}
