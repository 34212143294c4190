#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

struct Paint {
    float hue;
    float gloss;
};

void main() {
    Paint paint = Paint(0.1, 0.0);
    float sum = 0.0;
    for (int i = 0; i < 4; ++i) {
        switch (int(uv.x * 4.0) + i) {
        case 0:
            sum += 0.4;
            break;
        case 1:
            paint.gloss = uv.y;
        case 2:
            sum *= 0.5;
            break;
        case 3:
            paint.hue = 0.9;
            break;
        default:
            sum += 0.2;
        }
    }
    color = vec4(paint.hue, sum, paint.gloss, 1.0);
}
