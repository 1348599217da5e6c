// y = A * x, with A in compressed sparse rows and a work-item for each row.
kernel void spmv(global const int *restrict starts, global const int *restrict columns,
                 global const float *restrict values, global const float *restrict x, global float *restrict y) {
  int row = get_global_id(0);
  float sum = 0.0f;
  for (int at = starts[row]; at < starts[row + 1]; at++) sum += values[at] * x[columns[at]];
  y[row] = sum;
}
