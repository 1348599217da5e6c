import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { jobOf } from '../../src/api/compile.ts';
import { availablePasses, printIr, runPasses } from '../../src/api/inspect.ts';
import { compileJob } from '../../src/api/pipeline.ts';
import { compile, VoluteError } from '../../src/index.ts';
import { forEachInstruction } from '../../src/ir/rewrite.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { stagesOf } from '../support/stages.ts';
import { root, scratchFolder, volute } from '../support/tools.ts';

const TARGETS = { opencl: 'intel', 'vulkan1.3': 'vulkan', 'vulkan-portable': 'vulkan' };
const example = (name) => join(root, 'examples', name);

/** Local memory sized at launch, a variable, a table, a library function, an atomic and a barrier. */
const KERNEL = `target triple = "spir64-unknown-unknown"
@total = addrspace(1) global i32 5
@table = private addrspace(2) constant [2 x i32] [i32 10, i32 20]
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)
declare spir_func float @_Z4cbrtf(float)
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, float %x) {
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %entry = getelementptr i32, ptr addrspace(2) @table, i64 %id
  %mine = getelementptr i32, ptr addrspace(3) %tile, i64 %id
  %looked = load i32, ptr addrspace(2) %entry
  store i32 %looked, ptr addrspace(3) %mine
  call spir_func void @_Z7barrierj(i32 1)
  %other = xor i64 %id, 1
  %theirs = getelementptr i32, ptr addrspace(3) %tile, i64 %other
  %passed = load i32, ptr addrspace(3) %theirs
  %root = call spir_func float @_Z4cbrtf(float %x)
  %whole = fptosi float %root to i32
  %five = atomicrmw or ptr addrspace(1) @total, i32 1 monotonic
  %part = add i32 %passed, %whole
  %sum = add i32 %part, %five
  %at = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %sum, ptr addrspace(1) %at
  ret void
}`;

for (const [target, driver] of Object.entries(TARGETS)) {
  const { backEnd } = jobOf('', { target });

  test(`each pass for ${target} comes after those that it requires`, () => {
    const names = backEnd.passes.map(({ name }) => name);
    for (const { name, requires } of backEnd.passes) {
      for (const other of requires) assert.ok(names.indexOf(other) < names.indexOf(name), `${name} requires ${other}`);
    }
  });

  test(
    `the IR after any pass for ${target} reads back, and compiles to a module that runs`,
    needsDriver(driver),
    async () => {
      const stages = stagesOf(KERNEL, { target });
      assert.equal(stages.length, backEnd.passes.length);
      const binaries = new Map();
      for (const { pass, text } of stages) {
        assert.equal(runPasses(jobOf(text, { target }), []), text, `after ${pass}`);
        const { binary } = compile(text, { target });
        binaries.set(binary.join(), [pass, binary]);
      }
      for (const [pass, binary] of binaries.values()) {
        const [out] = await launch(driver, binary, [new Int32Array(2), { localBytes: 8 }, 30], { global: 2, local: 2 });
        assert.deepEqual([...out], [28, 18], `after ${pass}`);
      }
    },
  );

  test(`any one pass for ${target} runs on fresh IR, and a compilation goes on from there`, () => {
    for (const { name } of availablePasses(backEnd)) {
      const { reflection } = compile(runPasses(jobOf(KERNEL, { target }), [name]), { target });
      assert.equal(reflection.entryPoints[0].arguments.length, 3, name);
    }
  });
}

test('printing changes no id', () => {
  const idsOf = (module) =>
    module.functions.flatMap((fn) =>
      fn.blocks.flatMap((block) => [block.id, ...block.instructions.map(({ id }) => id)]),
    );
  let inspected = 0;
  const inspect = (_, module) => {
    for (const fn of module.functions) forEachInstruction(fn, (instruction) => Object.assign(instruction, { id: 7 }));
    const before = idsOf(module);
    assert.doesNotMatch(printIr(module), /<unknown>/);
    assert.deepEqual(idsOf(module), before);
    inspected++;
  };
  compileJob({ ...jobOf(KERNEL, {}), observer: { inspects: () => true, inspect } });
  assert.ok(inspected > 10);
});

test('printed IR that is ill-formed, or for another target, is refused', () => {
  const lowered = runPasses(jobOf(KERNEL, { target: 'vulkan1.3' }), ['lower-pointers']);
  const refusal = (text, target, message) =>
    assert.throws(
      () => compile(text, { target }),
      (error) => error instanceof VoluteError && message.test(error.message),
    );
  refusal(lowered, 'opencl', /through the pass 'find-shader-kernels', which this target does not have/);
  refusal(
    lowered.replace(/(OpControlBarrier void \().*\)/, '$1i32 2)'),
    'vulkan1.3',
    /:\d+:\d+: .*OpControlBarrier needs 3 operands/,
  );
  refusal(lowered.replace(/(BuiltIn\.\w+ .*) \(\)/, '$1 (i32 0)'), 'vulkan1.3', /takes no operands/);
  refusal(lowered, 'vulkan-portable', /the target cannot do this/);
  refusal(lowered.replace(/^!volute.facts.*/m, ''), 'vulkan1.3', /unknown instruction/);
});

test('the flags that look into a compilation write to standard error, and leave the module as it is', () => {
  const [plain, watched] = ['plain.spv', 'watched.spv'].map((name) => join(scratchFolder(), name));
  const compileTo = (output, ...flags) =>
    volute(['compile', example('reduce.ll'), '--target', 'vulkan1.3', '-o', output, ...flags]);
  compileTo(plain);
  const { status, stderr, stdout } = compileTo(watched, '--print-after', 'inline', '--verify-each', '--time-passes');
  assert.deepEqual([status, stdout], [0, '']);
  assert.deepEqual(stderr.match(/^; \*\*\*.*/gm), ['; *** IR after inline ***']);
  assert.match(stderr, /ms +[\d.]+% +lower-pointers\n.*ms 100.0% {2}total\n$/s);
  assert.deepEqual(readFileSync(watched), readFileSync(plain));
  const misspelt = compileTo(watched, '--print-after', 'inlin');
  assert.equal(misspelt.status, 2);
  assert.match(misspelt.stderr, /no pass 'inlin'.*inline/);
});

test('volute opt lists the passes, and writes IR that volute compile takes', () => {
  assert.match(volute(['opt', '--list-passes']).stdout, /^legalize-types +Every integer.* Requires resolve-aliases/m);
  const printed = join(scratchFolder(), 'printed.ll');
  writeFileSync(printed, volute(['opt', example('saxpy.ll'), '--passes', 'import-builtins,simplify']).stdout);
  assert.match(volute(['compile', printed, '-S']).stdout, /OpEntryPoint Kernel %saxpy/);
});
