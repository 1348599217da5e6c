// Functions that front ends call on their own, and that no driver has.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launch, needsDriver } from '../support/launch.ts';
import { runTool } from '../support/tools.ts';

const COMPLEX = `extern "C" __attribute__((global)) void k(_Complex float *numbers) {
  for (int i = 0; i < 12; i += 2) {
    _Complex float left = numbers[i], right = numbers[i + 1];
    numbers[i] = left * right;
    numbers[i + 1] = left / right;
  }
}`;

const E2M1 = `target triple = "spir64"
declare <8 x half> @__builtin_spirv_ConvertE2M1ToFP16EXT(i32)
declare i32 @__builtin_spirv_ConvertFP16ToE2M1EXT(<8 x half>)
define spir_kernel void @k(ptr addrspace(1) %floats, ptr addrspace(1) %packed) {
  %given = load <8 x float>, ptr addrspace(1) %floats, align 4
  %halves = fptrunc <8 x float> %given to <8 x half>
  %codes = call i32 @__builtin_spirv_ConvertFP16ToE2M1EXT(<8 x half> %halves)
  store i32 %codes, ptr addrspace(1) %packed
  %rounded = call <8 x half> @__builtin_spirv_ConvertE2M1ToFP16EXT(i32 %codes)
  %back = fpext <8 x half> %rounded to <8 x float>
  store <8 x float> %back, ptr addrspace(1) %floats, align 4
  ret void
}`;

for (const driver of ['intel', 'vulkan']) {
  test(`complex products and quotients on ${driver}`, needsDriver(driver, 'clang-22'), async () => {
    const flags = ['-x', 'hip', '--offload=spirv64', '--offload-device-only', '-nogpulib', '-nogpuinc', '-O2'];
    const ir = runTool('clang-22', [...flags, '-S', '-emit-llvm', '-', '-o', '-'], COMPLEX);
    const big = 2 ** 100;
    const cases = [
      [
        [4, 2, 1, 1],
        [2, 6, 3, -1],
      ],
      [
        [2, 2, big, big],
        [0, 4 * big, 2 / big, 0],
      ],
      [
        [Infinity, NaN, 1, 1],
        [Infinity, Infinity, Infinity, -Infinity],
      ],
      [
        [1, 1, Infinity, NaN],
        [Infinity, Infinity, 0, 0],
      ],
      [
        [1, -1, 0, 0],
        [0, 0, Infinity, -Infinity],
      ],
      [
        [NaN, NaN, 1, 1],
        [NaN, NaN, NaN, NaN],
      ],
    ];
    const [results] = await launch(driver, ir, [Float32Array.from(cases.flatMap(([operands]) => operands))]);
    assert.deepEqual(
      [...results],
      cases.flatMap(([, expected]) => expected),
    );
  });

  test(`4-bit floats round to even and saturate on ${driver}`, needsDriver(driver), async () => {
    const given = Float32Array.of(0.25, 0.75, 1.25, -1.75, 2.5, 3.5, -5, 100);
    const [floats, packed] = await launch(driver, E2M1, [given, new Uint32Array(1)]);
    assert.deepEqual([...floats], [0, 1, 1, -2, 2, 4, -4, 6]);
    assert.equal(packed[0], 0x7e64c220);
  });
}
