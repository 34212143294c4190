#version 450
// A store to one element changes the array, though it goes through another pointer. Every load must stay.
// goal: 5 load
layout(binding = 0) buffer Data { uint words[]; };
uint table[100];

void main() {
    for (uint i = 0u; i < 100u; ++i) {
        table[i] = i;
    }
    uint at = words[0] % 100u;
    uint before[100] = table;
    table[at] = 1000u;
    uint after[100] = table;
    words[1] = after[at] - before[at];
}
