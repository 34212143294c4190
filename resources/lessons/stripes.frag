#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    float shade = uv.y * 0.5;
    if (uv.x > 0.5) {
        shade = shade + 0.5;
    }
    color = vec4(shade, 0.4, 0.7, 1.0);
}
