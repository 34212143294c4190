#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec3 normal = normalize(vec3(uv - 0.5, 0.4));
    vec3 ray = reflect(vec3(0.0, 0.0, -1.0), normal);
    float shine = smoothstep(0.2, 0.9, ray.z);
    color = vec4(abs(ray.xy), shine, 1.0);
}
