// Kernel reduction
struct Arguments { unused: vec4u, n: u32 }
@group(0) @binding(0) var<storage, read> values: array<f32>;
@group(0) @binding(1) var<storage, read_write> sums: array<f32>;
@group(0) @binding(2) var<uniform> args: Arguments;
var<workgroup> partial: array<f32, local_size_x>;

@compute @workgroup_size(local_size_x)
fn reduction(
  @builtin(local_invocation_index) lane: u32,
  @builtin(global_invocation_id) id: vec3u,
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
) {
  var sum = 0.0;
  for (var i = id.x; i < args.n; i += groups.x * local_size_x) {
    sum += values[i];
  }
  partial[lane] = sum;
  workgroupBarrier();
  for (var stride = local_size_x / 2; stride > 0; stride /= 2) {
    if lane < stride {
      partial[lane] += partial[lane + stride];
    }
    workgroupBarrier();
  }
  if lane == 0 {
    sums[group.x] = partial[0];
  }
}
