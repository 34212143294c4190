#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Tiles { uint words[]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    uint row = index / 8u;
    uint column = index % 8u;
    words[index] = (words[index] + row) * 16u + column;
}
