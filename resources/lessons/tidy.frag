#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    int mode = 1;
    float sum = 0.0;
    for (int i = 0; i < 2; ++i) {
        if (mode != 1) {
            mode = 2;
        }
        sum += uv.x * uv.y;
    }
    if (sum > 0.5) {
        sum = 1.0 - sum;
    }
    color = vec4(sum, uv.x * uv.y, mode, 1.0);
}
