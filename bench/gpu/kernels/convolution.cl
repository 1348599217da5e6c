// A square filter in constant memory, whose size is known only at run time. The input has a margin.
kernel void convolution(global const float *input, constant float *filter, global float *output, int size) {
  int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
  float sum = 0;
  for (int row = 0; row < size; row++)
    for (int column = 0; column < size; column++)
      sum += filter[row * size + column] * input[(y + row) * (width + size - 1) + x + column];
  output[y * width + x] = sum;
}
