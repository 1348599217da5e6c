#version 450
// Offsets, strides and majorness that no C struct has.
layout(local_size_x = 2) in;
struct Item { vec3 place; float weight; mat2x3 turn; float tail[2]; };
layout(binding = 0, std430) buffer Out { Item items[2]; layout(row_major) mat3x2 rows[2]; float sums[]; };
layout(binding = 1, std140) uniform In { float spaced[2]; layout(row_major) mat2x3 given; Item item; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  Item own = item;
  own.weight += spaced[i];
  own.turn += given;
  items[i].weight = 1;
  items[i] = own;
  items[i].place = given[i];
  rows[i] = transpose(given);
  rows[i][2][i] = given[i][2];
  sums[i] = rows[i][1].y + items[i].turn[i][2] + item.tail[i];
}
