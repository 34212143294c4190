// A loop with two ways out. What follows it sees `z` and `steps` from the break or from the header.
#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    vec2 z = 2.6 * (uv - 0.5);
    float steps = 0.0;
    while (steps < 200.0) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + vec2(-0.745, 0.186);
        if (dot(z, z) > 256.0) {
            steps -= log2(log2(dot(z, z))) - 4.0;
            break;
        }
        steps += 1.0;
    }
    float depth = sqrt(steps / 200.0);
    pixel = vec4(1.6 * depth * (0.55 + 0.45 * cos(6.0 * depth + vec3(2.6, 3.4, 4.6))), 1.0);
}
