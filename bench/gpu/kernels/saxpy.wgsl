// Kernel saxpy
struct Arguments { @size(24) a: f32, n: u32, first: u32 }
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<uniform> args: Arguments;

@compute @workgroup_size(local_size_x)
fn saxpy(@builtin(global_invocation_id) id: vec3u) {
  // More than 65,535 groups take several dispatches.
  let i = args.first + id.x;
  if i < args.n {
    y[i] = args.a * x[i] + y[i];
  }
}
