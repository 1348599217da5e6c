// WGSL as a file: compiled, reflected and run from the command line, under Node and Deno.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { compile as compileAlone } from '../../src/api/webgpu.ts';
import { compile, reflect } from '../../src/index.ts';
import { example, folderWith, projectWith, runIn, succeedIn } from '../support/project.ts';
import { findTool, needs, root } from '../support/tools.ts';

const SAXPY = readFileSync(example('saxpy.ll'));
const { binary, reflection } = compile(SAXPY, { target: 'webgpu' });
const text = new TextDecoder().decode(binary);
const VOLUTE = `node ${root}/dist/cli.cjs`;
const ARGUMENTS = "--global 3 --arg f32=2 --arg 'f32[]=1,2,3' --arg 'f32[]=10,20,30'";

test("the compiler with WebGPU's back end alone gives the same, and refuses other targets", () => {
  assert.deepEqual(compileAlone(SAXPY), { binary, reflection });
  assert.throws(() => compileAlone(SAXPY, { target: 'vulkan1.3' }), /needs `compile` from 'volute'/);
});

test('a file that an editor has saved again is reflected and run', needs('lavapipe'), () => {
  const saved = `\ufeff${text.trimEnd().replaceAll('\n', '\r\n')}`;
  assert.deepEqual(reflect(new TextEncoder().encode(saved)), reflection);
  const folder = folderWith({ 'saxpy.ll': SAXPY, 'saved.wgsl': saved });
  const output = succeedIn(
    folder,
    `${VOLUTE} compile saxpy.ll --target webgpu; ${VOLUTE} reflect saxpy.wgsl; ${VOLUTE} run saved.wgsl ${ARGUMENTS}`,
  );
  assert.match(output, /^WGSL for WebGPU\nFeatures: none\n.*y: f32\[3\] = 12, 24, 36/s);
});

test('WGSL without its reflection, or on another API, is refused', needs('lavapipe'), () => {
  const folder = folderWith({
    'own.wgsl': text.slice(0, text.lastIndexOf('// volute')),
    'cut.wgsl': text.slice(0, -20),
    'saxpy.wgsl': text,
  });
  for (const [command, message] of [
    ['reflect own.wgsl', /^own.wgsl: error: .*Volute did not write it/],
    ['reflect cut.wgsl', /^cut.wgsl: error: .*reflection is damaged/],
    [`run saxpy.wgsl --api vulkan ${ARGUMENTS}`, /^saxpy.wgsl: error: the module is for WebGPU/m],
  ]) {
    const { status, output } = runIn(folder, `${VOLUTE} ${command}`);
    assert.equal(status, 1);
    assert.match(output, message);
  }
});

test(
  'on SwiftShader lanes keep their sums when they leave a loop at different times',
  needs('swiftshader', 'clang-22'),
  () => {
    const folder = folderWith({
      'rows.cl': `kernel void rows(global int *out, global const int *x) {
      int id = get_global_id(0), sum = 0;
      for (int i = 0; i < x[id]; i++) sum += x[i];
      out[id] = sum;
    }`,
    });
    const run = `${VOLUTE} run rows.wgsl --global 4 --local 4 --arg 'i32[4]' --arg 'i32[]=1,4,2,3'`;
    assert.match(
      succeedIn(
        folder,
        `${VOLUTE} compile rows.cl --target webgpu; VK_ICD_FILENAMES=${findTool('swiftshader')} ${run}`,
      ),
      /out: i32\[4\] = 1, 10, 5, 7/,
    );
  },
);

test('on SwiftShader an emulated half of -0 plus a constant 0 is +0', needs('swiftshader'), () => {
  const folder = folderWith({
    'sum.ll': `define spir_kernel void @sum(ptr addrspace(1) %x) {
      %old = load half, ptr addrspace(1) %x
      %new = fadd half %old, 0.0
      store half %new, ptr addrspace(1) %x
      ret void
    }`,
  });
  const run = `${VOLUTE} run sum.ll --api webgpu --global 1 --arg 'u16[]=32768,7'`;
  assert.match(succeedIn(folder, `VK_ICD_FILENAMES=${findTool('swiftshader')} ${run}`), /= 0, 7/);
});

test("Deno's own WebGPU runs kernels", needs('lavapipe'), () => {
  const folder = projectWith({
    'package.json': { type: 'module', dependencies: { volute: '*' } },
    'traps.ll': readFileSync(new URL('traps.ll', import.meta.url)),
    'main.js': `import { openDevice } from 'volute/runtime';
      const device = await openDevice({ api: 'webgpu' });
      const program = await device.load(Deno.readTextFileSync('traps.ll'));
      for (const kernel of ['constants', 'leaving', 'rounding', 'specialized', 'sized']) {
        const out = new Uint32Array(4);
        await program.launch(kernel, { global: 1 }, [out, 1]);
        console.log([...out].map((word) => word.toString(16)).join(' '));
      }
      await device.dispose();`,
  });
  assert.match(
    succeedIn(folder, 'deno run --allow-all main.js'),
    /^7f800000 80000000 fffffffd 40000000\n1 71 0 0\n40400000 0 0 0\n2 0 0 0\nffffffff 0 0 0\n/m,
  );
});
