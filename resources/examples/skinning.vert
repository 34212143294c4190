// A matrix is summed in a loop. It is split into columns, so one variable becomes four phis.
#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in uvec4 joints;
layout(location = 2) in vec4 weights;
layout(binding = 0) uniform Pose {
    mat4 camera;
    mat4 bones[32];
} pose;

void main() {
    mat4 skin = mat4(0.0);
    for (int i = 0; i < 4; i++) {
        if (weights[i] == 0.0) {
            continue;
        }
        skin += weights[i] * pose.bones[joints[i]];
    }
    gl_Position = pose.camera * (skin * vec4(position, 1.0));
}
