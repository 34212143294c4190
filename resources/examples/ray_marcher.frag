// A whole scene: calls, an `out` parameter, returns from inside loops, and loops inside a loop.
#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
layout(binding = 0) uniform Frame {
    vec2 resolution;
    float time;
};

const vec3 sun = vec3(-0.55, 0.7, -0.45);

float scene(vec3 p) {
    float ball = length(p - vec3(0.0, 1.0 + 0.15 * sin(time), 0.0)) - 0.7;
    float ring = length(vec2(length(p.xz) - 1.25, p.y - 0.22)) - 0.2;
    return min(p.y, min(ball, ring));
}

bool march(vec3 origin, vec3 direction, out vec3 hit) {
    float travelled = 0.02;
    for (int i = 0; i < 96 && travelled < 20.0; i++) {
        hit = origin + travelled * direction;
        float gap = scene(hit);
        if (gap < 0.001 * travelled) {
            return true;
        }
        travelled += gap;
    }
    return false;
}

float sunlight(vec3 p) {
    float light = 1.0;
    for (float travelled = 0.05; travelled < 3.0; travelled += 0.08) {
        light = min(light, 8.0 * scene(p + travelled * sun) / travelled);
        if (light <= 0.0) {
            return 0.0;
        }
    }
    return light;
}

vec3 normalAt(vec3 p) {
    const vec2 e = vec2(0.002, 0.0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

void main() {
    vec2 p = (uv - 0.5) * vec2(resolution.x / resolution.y, -1.0);
    vec3 origin = vec3(0.0, 2.2, -4.2);
    vec3 direction = normalize(vec3(p.x, p.y - 0.4, 1.1 + 0.36 * p.y));
    vec3 color = vec3(0.0);
    float share = 1.0;
    for (int bounce = 0; bounce < 3; bounce++) {
        vec3 sky = mix(vec3(0.9, 0.75, 0.65), vec3(0.2, 0.4, 0.8), sqrt(max(direction.y, 0.0)));
        vec3 hit;
        if (!march(origin, direction, hit)) {
            color += share * sky;
            break;
        }
        vec3 normal = normalAt(hit);
        vec3 paint = hit.y > 0.44 ? vec3(0.9, 0.12, 0.05) : vec3(0.02, 0.4, 0.5);
        if (hit.y < 0.021) {
            paint = vec3(0.25 + 0.35 * mod(floor(hit.x) + floor(hit.z), 2.0));
        }
        vec3 lit = paint * (0.15 + max(dot(normal, sun), 0.0) * sunlight(hit));
        color += 0.75 * share * mix(lit, sky, smoothstep(5.0, 18.0, distance(origin, hit)));
        share *= 0.25;
        origin = hit + 0.02 * normal;
        direction = reflect(direction, normal);
    }
    pixel = vec4(sqrt(color), 1.0);
}
