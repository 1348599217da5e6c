kernel void mandelbrot(global int *steps, float2 corner, float pitch, int limit) {
  int x = get_global_id(0), y = get_global_id(1);
  float2 c = corner + pitch * (float2)(x, y);
  float2 z = 0.0f;
  int step = 0;
  while (step < limit && z.x * z.x + z.y * z.y <= 4.0f) {
    z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
    step++;
  }
  steps[y * get_global_size(0) + x] = step;
}
