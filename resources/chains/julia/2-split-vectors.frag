// The vector has become two scalars.
#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    float x = 2.6 * (uv.x - 0.5);
    float y = 2.6 * (uv.y - 0.5);
    float steps = 0.0;
    while (steps < 64.0 && x * x + y * y < 16.0) {
        float oldX = x;
        x = x * x - y * y - 0.745;
        y = 2.0 * oldX * y + 0.186;
        steps += 1.0;
    }
    float depth = sqrt(steps / 64.0);
    pixel = vec4(1.6 * depth * (0.55 + 0.45 * cos(6.0 * depth + vec3(2.6, 3.4, 4.6))), 1.0);
}
