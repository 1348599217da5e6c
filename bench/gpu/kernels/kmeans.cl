// The distance from each point to its nearest centre. Points lie feature by feature.
kernel void kmeans(global const float *points, global const float *centres, global float *output, int count, int features) {
  int id = get_global_id(0), n = get_global_size(0);
  float least = INFINITY;
  for (int centre = 0; centre < count; centre++) {
    float distance = 0;
    for (int f = 0; f < features; f++) {
      float gap = points[f * n + id] - centres[centre * features + f];
      distance += gap * gap;
    }
    least = fmin(least, distance);
  }
  output[id] = least;
}
