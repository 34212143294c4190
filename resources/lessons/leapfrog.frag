#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(push_constant) uniform Settings { int rounds; } settings;

void main() {
    float a = uv.x;
    float b = uv.y;
    for (int i = 0; i < settings.rounds; ++i) {
        float t = a;
        a = b;
        b = t;
    }
    float edge = 0.0;
    if (a > b) {
        edge = 1.0;
    }
    color = vec4(a, b, edge, 1.0);
}
