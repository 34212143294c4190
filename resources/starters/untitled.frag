#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    vec3 colour = vec3(uv, 0.6);
    if (distance(uv, vec2(0.5)) < 0.3) {
        colour = 1.0 - colour;
    }
    pixel = vec4(colour, 1.0);
}
