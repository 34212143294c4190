// Twenty-four threads of light. `color`, `i` and `tint` each need a phi.
#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    vec3 color = vec3(0.01, 0.01, 0.05);
    for (int i = 0; i < 24; i++) {
        vec3 tint = vec3(0.1, 0.5, 1.0);
        switch (i / 8) {
        case 0:
            tint = vec3(1.0, 0.5, 0.1);
            break;
        case 1:
            tint = vec3(0.9, 0.1, 0.6);
            break;
        }
        float wave = sin(6.0 * uv.x + 0.11 * i) * (0.4 - 0.011 * i);
        color += tint / (1.5 + 700.0 * abs(uv.y - 0.5 - wave));
    }
    pixel = vec4(color, 1.0);
}
