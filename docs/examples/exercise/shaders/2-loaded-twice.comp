#version 450
// `side` is read three times, and once is enough.
// goal: 1 load
layout(binding = 0) buffer Data { uint words[]; };
uint side = 1u;

void measure() {
    words[0] = side * side * side;
}

void main() {
    side = 3u;
    measure();
}
