#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    float glow = 0.0;
    for (int i = 1; i < 8; ++i) {
        float radius = 0.1 * float(i);
        if (radius < uv.x) {
            continue;
        }
        if (glow > uv.y) {
            break;
        }
        glow += 0.15;
    }
    color = vec4(glow, 0.3, 1.0 - glow, 1.0);
}
