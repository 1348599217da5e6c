// Kernel sgemm
const TILE = 64u;
const DEPTH = 16u;
const WORK = 4u;

@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;
@group(0) @binding(3) var<uniform> n: u32;
var<workgroup> a_tile: array<array<f32, TILE + 4>, DEPTH>;
var<workgroup> b_tile: array<array<f32, TILE>, DEPTH>;

@compute @workgroup_size(16, 16)
fn sgemm(@builtin(local_invocation_id) t: vec3u, @builtin(workgroup_id) group: vec3u) {
  let left = group.x * TILE;
  let top = group.y * TILE;
  var sum: array<array<f32, WORK>, WORK>;
  for (var start = 0u; start < n; start += DEPTH) {
    for (var i = 0u; i < WORK; i++) {
      a_tile[t.x][t.y + 16 * i] = a[(top + t.y + 16 * i) * n + start + t.x];
      b_tile[t.y][t.x + 16 * i] = b[(start + t.y) * n + left + t.x + 16 * i];
    }
    workgroupBarrier();
    for (var k = 0u; k < DEPTH; k++) {
      for (var i = 0u; i < WORK; i++) {
        for (var j = 0u; j < WORK; j++) {
          sum[i][j] += a_tile[k][t.y * WORK + i] * b_tile[k][t.x * WORK + j];
        }
      }
    }
    workgroupBarrier();
  }
  for (var i = 0u; i < WORK; i++) {
    for (var j = 0u; j < WORK; j++) {
      c[(top + t.y * WORK + i) * n + left + t.x * WORK + j] = sum[i][j];
    }
  }
}
