// The greatest of each 2 by 2 square.
kernel void pooling(global const float *input, global float *output, int width) {
  size_t i = get_global_id(0);
  global const float *corner = input + i / width * 4 * width + i % width * 2;
  output[i] = fmax(fmax(corner[0], corner[1]), fmax(corner[2 * width], corner[2 * width + 1]));
}
