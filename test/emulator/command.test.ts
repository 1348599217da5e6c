import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { needs, root, scratchFolder, volute } from '../support/tools.ts';

const folder = scratchFolder();
const NO_DRIVER = { VK_ICD_FILENAMES: join(folder, 'none.json'), OCL_ICD_VENDORS: scratchFolder() };
const SAXPY = ['--global', '2', '--arg', 'f32=2', '--arg', 'f32[]=1,2', '--arg', 'f32[]=10,20'];

function run(source, flags) {
  writeFileSync(join(folder, 'bug.cl'), source);
  return volute(['run', 'bug.cl', '--global', '4', '--arg', 'u32[4]', ...flags], { cwd: folder });
}

test('without a driver, IR and SPIR-V for OpenCL run in the emulator, which is said once', () => {
  const [ir, binary] = [join(root, 'examples/saxpy.ll'), join(folder, 'saxpy.spv')];
  volute(['compile', ir, '-o', binary]);
  for (const input of [ir, binary]) {
    const { status, stdout, stderr } = volute(['run', input, ...SAXPY], { env: NO_DRIVER });
    assert.deepEqual(
      [status, stderr.match(/.*emulator.*/g)],
      [0, ['volute: no driver was found, so kernels run in the emulator']],
    );
    assert.match(stdout, /y: f32\[2\] = 12, 24/);
  }
  assert.equal(volute(['run', ir, '--api', 'vulkan', ...SAXPY], { env: NO_DRIVER }).status, 1);
});

test('a bug that an optimizer would remove is found, unless checks are off', needs('clang-22'), () => {
  const source = 'kernel void k(global uint *out) {\n  uint v[2] = {1, 2}, i = 2;\n  out[0] = v[i] * 0;\n}';
  const { status, stderr } = run(source, ['--api', 'emulator']);
  assert.equal(status, 1);
  assert.equal(
    stderr,
    "bug.cl:3:12: error: out of bounds: work-item 0 reads 'v[2]', past the end of its 2 elements\n  out[0] = v[i] * 0;\n           ^\n",
  );
  assert.equal(run(source, ['--api', 'emulator', '--no-checks']).status, 0);
});

test('the step limit and the size of a sub-group can be set', needs('clang-22'), () => {
  const source = `kernel void k(global uint *out) {
    for (int i = 0; i < 100; i++) out[get_global_id(0)] = sub_group_reduce_add(1);
  }`;
  assert.match(run(source, ['--api', 'emulator', '--sub-group-size', '3']).stdout, /= 3, 3, 3, 1\n/);
  assert.match(
    run(source, ['--api', 'emulator', '--step-limit', '1e3']).stderr,
    /^bug\.cl:2:\d+: error: .* step limit/,
  );
  assert.equal(run(source, ['--step-limit', 'many']).status, 2);
});

for (const [api, driver] of Object.entries({ vulkan: 'lavapipe', opencl: 'intel-opencl' })) {
  test(`a kernel that crashes ${driver} is named as the likely cause`, needs(driver, 'clang-22'), () => {
    const { status, stderr } = run('kernel void k(global uint *out) { out[(1L << 60) + out[0]] = 1; }', ['--api', api]);
    assert.match(
      stderr,
      /crashed \(SIG\w+\) while it ran kernel 'k'; the kernel is the likely cause.*\n.*--api emulator/,
    );
    assert.equal(status, 1);
  });
}
