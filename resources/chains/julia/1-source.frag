// The first of five stages of an imagined compiler, written out as GLSL.
#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    vec2 z = 2.6 * (uv - 0.5);
    float steps = 0.0;
    while (steps < 64.0 && z.x * z.x + z.y * z.y < 16.0) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + vec2(-0.745, 0.186);
        steps += 1.0;
    }
    float depth = sqrt(steps / 64.0);
    pixel = vec4(1.6 * depth * (0.55 + 0.45 * cos(6.0 * depth + vec3(2.6, 3.4, 4.6))), 1.0);
}
