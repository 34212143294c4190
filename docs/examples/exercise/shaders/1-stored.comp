#version 450
// `total` is read just after it is written. Only the load of words[0] is needed.
// goal: 1 load
layout(binding = 0) buffer Data { uint words[]; };
uint total;

void main() {
    total = words[0] + 1u;
    words[1] = total * 2u;
}
