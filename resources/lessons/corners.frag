#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    float x = 0.2;
    float t = 0.0;
    if (uv.x > 0.5) {
        if (uv.y > 0.5) {
            x = 0.9;
        }
        t = x * uv.y;
        x = x - t;
    }
    color = vec4(x, 0.5, 0.8, 1.0);
}
