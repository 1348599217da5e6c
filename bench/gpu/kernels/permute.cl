// Reorders the axes of a tensor from NCHW to NHWC.
kernel void permute(global const float *input, global float *output, int channels, int height, int width) {
  size_t i = get_global_id(0);
  size_t c = i % channels, x = i / channels % width, y = i / channels / width % height, n = i / channels / width / height;
  output[i] = input[((n * channels + c) * height + y) * width + x];
}
