#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int count = 3;
layout(constant_id = 2) const bool follows = false;
layout(buffer_reference) buffer Link;
layout(buffer_reference) buffer Link { Link next; uint value; };
layout(binding = 0) buffer Data { Link first; float16_t small; layout(row_major) mat2x3 turn; uint words[]; };
shared uint total;

struct Row { float cells[count]; double sum; };

void main() {
    Row row;
    uint many[70];
    for (int i = 0; i < count; ++i) row.cells[i] = float(small) * (turn * vec2(i)).y;
    many[words[0] % 70] = words.length();
    for (Link at = first; follows && at.value != 0; at = at.next) atomicAdd(total, at.value);
    barrier();
    row.sum = double(row.cells[1]) + double(int64_t(many[2]) << 33);
    words[1] = atomicCompSwap(words[2], total, uint(row.sum));
    if (follows) words[3] = subgroupAdd(total);
}
