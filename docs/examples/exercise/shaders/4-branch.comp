#version 450
// What one arm stores is not known behind the if, so the last load of `level` must stay.
// goal: 2 load
layout(binding = 0) buffer Data { uint words[]; };
uint level;

void main() {
    level = words[0];
    if (level > 4u) {
        level = 4u;
    }
    words[1] = level;
}
