#version 450
layout(binding = 0) buffer Data { uint words[]; };
uint total;

void main() {
    total = words[0] + 1u;
    words[1] = total * 2u;
    words[words[2]] = 7u;
    words[3] = words[1];
}
