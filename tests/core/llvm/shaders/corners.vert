#version 460
layout(binding = 0, row_major) uniform Camera { mat4 view; mat3x4 bones[8]; };
layout(location = 0) in vec3 position;
layout(location = 1) in uvec2 bone;
layout(location = 2) in dvec2 origin;
layout(location = 0) out Passed { vec3 world; flat int instance; mat2 frame; };

void main() {
    const vec2 corners[6] = vec2[](vec2(0), vec2(1, 0), vec2(1), vec2(1), vec2(0, 1), vec2(0.5));
    world = vec4(position, 1.0) * bones[bone.x] + vec3(corners[gl_VertexIndex % 6] + vec2(origin), 0.0);
    instance = gl_InstanceIndex + gl_DrawID;
    frame = mat2(view);
    gl_Position = view * vec4(world, 1.0);
    gl_PointSize = 2.0;
    gl_ClipDistance[0] = world.y;
}
