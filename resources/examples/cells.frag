// Nested loops update a struct one member at a time. Each member gets phis of its own.
#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

struct Nearest {
    float first;
    float second;
    vec2 cell;
};

void main() {
    vec2 p = 6.0 * uv;
    Nearest nearest = Nearest(9.0, 9.0, vec2(0.0));
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec2 cell = floor(p) + vec2(x, y);
            float reach = distance(p, cell + 0.5 + 0.4 * sin(cell.yx * 7.3 + cell * cell * 2.1));
            if (reach < nearest.first) {
                nearest.second = nearest.first;
                nearest.first = reach;
                nearest.cell = cell;
            } else if (reach < nearest.second) {
                nearest.second = reach;
            }
        }
    }
    vec3 glass = 0.6 + 0.4 * cos(dot(nearest.cell, vec2(0.45, 0.3)) + vec3(0.0, 1.7, 3.6));
    float lead = smoothstep(0.03, 0.08, nearest.second - nearest.first);
    pixel = vec4(glass * lead * (1.15 - 0.7 * nearest.first), 1.0);
}
