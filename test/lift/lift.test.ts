import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { printModule } from '../../src/front/llvm/print/module.ts';
import { compile, lift, VoluteError } from '../../src/index.ts';
import { liftModule } from '../../src/tools/lift/index.ts';
import { DRIVERS, openCl } from '../builtins/kernels.ts';
import { PRODUCER_TOOLS, PRODUCERS, produce } from '../spirv/producers.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { Random } from '../support/random.ts';
import { needs, runTool, scratchFolder, volute } from '../support/tools.ts';
import { ASSEMBLY, kernel, SPECIALIZED, VARIED } from './modules.ts';

const SOURCE = `typedef struct { int scale; float bias; } Line;
  kernel __attribute__((reqd_work_group_size(4, 1, 1))) void k(global float *restrict out, local int *sum, Line line) {
    if (get_local_id(0) == 0) *sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(sum, get_local_id(0));
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = fmax(vload2(0, out + 4).y, line.bias) + *sum * line.scale + get_global_id(0);
  }`;

for (const driver of DRIVERS) {
  for (const producer of Object.keys(PRODUCERS)) {
    test(
      `a module from ${producer} is lifted and runs on ${driver}`,
      needsDriver(driver, 'llvm-as-22', ...PRODUCER_TOOLS),
      async () => {
        for (const builtins of ['opencl', 'spirv']) {
          const bitcode = runTool('llvm-as-22', ['-o', '-'], lift(produce(producer, SOURCE), { builtins }));
          const line = new Uint8Array(Int32Array.of(10, 0).buffer);
          const [out] = await launch(driver, bitcode, [Float32Array.of(0, 0, 0, 0, 0, 0.5), { localBytes: 4 }, line], {
            global: 4,
            local: 4,
          });
          assert.deepEqual([...out], [60.5, 61.5, 62.5, 63.5, 0, 0.5]);
        }
      },
    );
  }

  test(`instructions that LLVM lacks keep their meaning on ${driver}`, needsDriver(driver, 'llvm-as-22'), async () => {
    const [out] = await launch(driver, runTool('llvm-as-22', ['-o', '-'], lift(kernel(VARIED))), [
      new Int32Array(7),
      -7,
    ]);
    assert.deepEqual([...out], [2, -1, 30, 7, 3, 4, 5]);
  });

  test(`spec constants stay open when a module is compiled again for ${driver}`, needsDriver(driver), async () => {
    const ir = printModule(liftModule(kernel(SPECIALIZED), 'in.spv', { builtins: 'spirv', recompile: true }));
    const [out] = await launch(driver, ir, [new Uint32Array(3), 0], { specConstants: { 10: 5 } });
    assert.deepEqual([...out], [5, 10, 15]);
  });
}

test('builtins get the names that clang gives them', needs('clang-22'), () => {
  const declared = (ir) => ir.match(/(?<=^declare .*@)_Z\w+/gm).sort();
  const ir = openCl(SOURCE, { standard: 'CL1.2', flags: ['-S'] });
  assert.deepEqual(declared(lift(compile(ir).binary)), declared(ir.toString()));
  assert.ok(declared(lift(compile(ir).binary, { builtins: 'spirv' })).every((name) => name.includes('__spirv_')));
});

test('kernel metadata and decorations are written', () => {
  const modes = 'OpExecutionMode %k LocalSize 8 4 1\nOpExecutionMode %k ContractionOff';
  const annotations =
    'OpDecorate %out FuncParamAttr NoAlias\nOpDecorate %out Alignment 16\nOpDecorate %out Volatile\nOpDecorate %sum NoSignedWrap';
  const text = lift(kernel({ modes, annotations, body: '%sum = OpIAdd %uint %n %c1' }));
  const node = (kind) => new RegExp(`^${new RegExp(`!${kind} (!\\d+)`).exec(text)[1]} = (.*)`, 'm').exec(text)[1];
  assert.match(text, /define spir_kernel void @k\(ptr addrspace\(1\) noalias align 16 %out, i32 %n\)/);
  assert.match(text, /add nsw i32 %n, 1/);
  assert.match(text, /!\{ptr @k, i32 31\}/);
  assert.deepEqual(
    ['reqd_work_group_size', 'kernel_arg_type', 'kernel_arg_type_qual', 'kernel_arg_addr_space'].map(node),
    ['!{i32 8, i32 4, i32 1}', '!{!"int*", !"int"}', '!{!"restrict volatile", !""}', '!{i32 1, i32 0}'],
  );
});

test('spec constants take their defaults or the given values', () => {
  const stored = (specConstants) =>
    lift(kernel(SPECIALIZED), { specConstants })
      .match(/(?<=store i32 )-?\d+/g)
      .map(Number);
  assert.deepEqual(stored(), [21, 42, 63]);
  assert.deepEqual(stored(new Map([[10, '0x10']])), [16, 32, 48]);
  assert.throws(() => stored(new Map([[10, 2.5]])), /spec constant 10 cannot have the value '2.5'/);
  assert.throws(() => stored(new Map([[11, 1]])), /no spec constant with the id 11/);
});

test('inline assembly keeps its indirect operands', needs('llvm-as-22'), () => {
  const text = lift(kernel(ASSEMBLY));
  assert.match(
    text,
    /call \{ i32, float \} asm sideeffect "op \$0 \$1 \$2 \$3", "=r,=r,=\*m,r,~\{memory\}"\(ptr addrspace\(1\) elementtype\(i32\) %out, i32 %n\)/,
  );
  runTool('llvm-as-22', ['-o', '-'], text);
});

test('an alignment that llc sign-extended is the one it meant', () => {
  assert.match(lift(kernel({ annotations: 'OpDecorate %out Alignment 4294967168' })), /align 128 %out/);
});

test('a phi gets an entry for each edge, and must cover each predecessor', needs('llvm-as-22'), () => {
  const body = (entries) =>
    `OpSwitch %n %other 1 %join 2 %join\n%other = OpLabel\nOpBranch %join\n%join = OpLabel\n%x = OpPhi %uint ${entries}`;
  for (const entries of ['%c1 %entry %c2 %other', '%c1 %entry %c2 %other %c1 %entry'])
    runTool('llvm-as-22', ['-o', '-'], lift(kernel({ body: body(entries) })));
  assert.throws(() => lift(kernel({ body: body('%c1 %entry') })), /lacks a value for a predecessor/);
  assert.throws(() => lift(kernel({ body: body('%c1 %entry %c2 %join') })), /does not branch here/);
});

test('a damaged module is lifted or refused, and never crashes', () => {
  const random = new Random(7);
  const modules = [VARIED, SPECIALIZED, ASSEMBLY].map(kernel);
  let refused = 0;
  for (let round = 0; round < 3000; round++) {
    const words = new Uint32Array(random.pick(modules).slice().buffer);
    const at = 5 + random.below(words.length - 5);
    words[at] = words[at] >>> 16 ? (words[at] & 0xffff0000) | random.below(400) : random.below(words[3]);
    try {
      lift(new Uint8Array(words.buffer));
    } catch (error) {
      if (!(error instanceof VoluteError)) throw error;
      refused++;
    }
  }
  assert.ok(refused > 1500);
});

test('the command writes IR, and leaves the output alone when it refuses', () => {
  const folder = scratchFolder();
  const [input, output] = [join(folder, 'in.spv'), join(folder, 'out.ll')];
  writeFileSync(input, kernel(SPECIALIZED));
  assert.equal(volute(['lift', input, '-o', output, '--spec-const', '10=2']).status, 0);
  assert.equal(volute(['lift', input, '-o', output, '--spec-const', '10=x']).status, 1);
  assert.equal(volute(['lift', input, '--builtins', 'glsl']).status, 2);
  assert.match(readFileSync(output, 'utf8'), /store i32 6,/);
});
