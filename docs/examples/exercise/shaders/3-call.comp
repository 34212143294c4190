#version 450
// The call changes `count`, so the load behind it must stay. The one in front of it can go.
// goal: 3 load
layout(binding = 0) buffer Data { uint words[]; };
uint count;

void advance() {
    count += 1u;
}

void main() {
    count = words[0];
    words[1] = count;
    advance();
    words[2] = count;
}
