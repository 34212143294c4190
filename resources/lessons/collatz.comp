#version 450

layout(local_size_x = 8) in;
layout(binding = 0) writeonly buffer Result { uint steps[8]; };

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint n = lane + 1;
    uint count = 0;
    while (n != 1) {
        if (n % 2 == 0) {
            n = n / 2;
        } else {
            n = 3 * n + 1;
        }
        count++;
    }
    steps[lane] = count;
}
