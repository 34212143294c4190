// Sixteen invocations sum a buffer together. `sum` becomes a value; `partial` is shared, so it stays in memory.
#version 450

layout(local_size_x = 16) in;
layout(binding = 0) buffer Numbers {
    uint numbers[];
};
shared uint partial[16];

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint sum = numbers[lane];
    for (uint stride = 1; stride < 16; stride *= 2) {
        partial[lane] = sum;
        barrier();
        if (lane >= stride) {
            sum += partial[lane - stride];
        }
        barrier();
    }
    numbers[lane] = sum;
}
