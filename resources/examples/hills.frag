// A `continue` inside a switch leaves two constructs at once. The IR has no such jump, so translation makes one.
#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    vec3 color = mix(vec3(0.35, 0.45, 0.75), vec3(1.4, 0.95, 0.6), uv.y * 1.4);
    for (int layer = 0; layer < 7; layer++) {
        float x = uv.x * (9.0 - layer) + 2.4 * layer;
        float ridge = 0.28 + 0.09 * layer + 0.05 * sin(x);
        switch (layer) {
        case 0:
            color += smoothstep(0.085, 0.08, distance(uv, vec2(0.7, 0.27)));
            continue;
        case 1:
        case 2:
            ridge -= 0.09 * abs(fract(0.6 * x) - 0.5) + 0.008 * sin(9.0 * x);
            break;
        case 6:
            ridge -= 0.14 * abs(fract(5.0 * x) - 0.5) * (0.7 + 0.3 * sin(13.0 * x));
            break;
        }
        vec3 land = mix(vec3(0.75, 0.55, 0.65), vec3(0.05, 0.06, 0.16), layer / 6.0) + 0.7 * (uv.y - ridge);
        color = mix(color, land, smoothstep(0.0, 0.004, uv.y - ridge));
    }
    pixel = vec4(color, 1.0);
}
