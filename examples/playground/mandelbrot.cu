// The Mandelbrot set, with one thread for each pixel.
// Press Run. Then raise zoom to 300, and run again.
__global__ void mandelbrot(uchar4 *picture, int width, int height,
                           float re, float im, float zoom, int steps) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float scale = 2.5f / (zoom * height);
  float cx = re + (x - width / 2) * scale;
  float cy = im - (y - height / 2) * scale;
  float zx = 0, zy = 0;
  int step = 0;
  for (; step < steps && zx * zx + zy * zy < 256; step++) {
    float next = zx * zx - zy * zy + cx;
    zy = 2 * zx * zy + cy;
    zx = next;
  }

  // How far the point got smooths the bands between whole steps.
  float t = 0.6f * sqrtf(step + 4 - log2f(log2f(zx * zx + zy * zy)));
  auto shade = [&](float phase) {
    return step == steps ? 0 : 127.5f + 127 * cosf(t + phase);
  };
  picture[y * width + x] = make_uchar4(shade(2.4f), shade(3), shade(3.6f), 255);
}

// Host code is not run. Its launch fills in the form.
int main() {
  const int width = 640, height = 400;
  uchar4 *picture;
  cudaMalloc(&picture, width * height * sizeof(uchar4));
  dim3 threads(16, 16), blocks(width / 16, height / 16);
  mandelbrot<<<blocks, threads>>>(picture, width, height,
                                  -0.7453f, 0.1127f, 1.0f, 400);
}
