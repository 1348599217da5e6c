import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jobOf } from '../../src/api/compile.ts';
import { compileJob } from '../../src/api/pipeline.ts';
import { compile, disassemble } from '../../src/index.ts';
import { KERNELS_IN_A_BATCH } from '../../src/pipeline/schedule.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { compileVerifying } from '../support/stages.ts';
import { needs, runTool } from '../support/tools.ts';
import { manyKernels, SURPRISES } from './many-kernels.ts';

const TARGETS = { intel: 'opencl3.0', vulkan: 'vulkan1.3' };
/** More than one batch. */
const PLAIN_KERNELS = 40;

for (const [driver, target] of Object.entries(TARGETS)) {
  for (const [name, [body, rest, expected]] of Object.entries(SURPRISES)) {
    test(
      `many kernels for ${target}, the last with ${name}`,
      needsDriver(driver, 'spirv-val', 'llvm-as-22'),
      async () => {
        const text = manyKernels(PLAIN_KERNELS, body, rest);
        const { binary } = compile(text, { target });
        runTool('spirv-val', driver === 'vulkan' ? ['--target-env', target, '-'] : ['-'], binary);
        const bitcode = runTool('llvm-as-22', ['--disable-verify', '-', '-o', '-'], text);
        assert.deepEqual(compile(bitcode, { target }).binary, binary);
        assert.deepEqual(compileVerifying(bitcode, { target }), binary, 'with every body in memory at each pass');
        for (const [kernel, value] of Object.entries({ k3: 3, k35: 35, last: expected })) {
          const [out] = await launch(driver, binary, [new Int32Array(1), 40], { kernel });
          assert.equal(out[0], value, kernel);
        }
        if (driver === 'intel' && /freez|frozen/.test(name)) assert.match(disassemble(binary), /OpBitwiseAnd/);
      },
    );
  }

  test(`bitcode for ${target} has at most a batch of kernels in memory`, needs('llvm-as-22'), () => {
    const job = jobOf(runTool('llvm-as-22', ['-', '-o', '-'], manyKernels(100, '%v = add i32 1, 2', '')), { target });
    const inMemory = [];
    const startWriting = (compilation) => {
      const writer = job.backEnd.startWriting(compilation);
      const writeKernel = (kernel) => {
        inMemory.push(compilation.module.functions.filter((fn) => fn.isKernel && fn.blocks.length > 0).length);
        writer.writeKernel(kernel);
      };
      return { writeKernel, finish: () => writer.finish() };
    };
    compileJob({ ...job, backEnd: { ...job.backEnd, startWriting } });
    assert.equal(inMemory.length, 101);
    assert.equal(Math.max(...inMemory), KERNELS_IN_A_BATCH);
  });

  test(`the errors of many kernels for ${target} are reported together, with their instructions`, () => {
    const refused = 'define spir_kernel void @other() {\n%v = call i32 @llvm.unheard.of()\nret void\n}';
    const text = manyKernels(
      PLAIN_KERNELS,
      '%v = call i32 @llvm.unheard.of()',
      `declare i32 @llvm.unheard.of()\n${refused}`,
    );
    assert.throws(
      () => compile(text, { target }),
      ({ diagnostics }) => {
        assert.deepEqual(
          diagnostics.map((diagnostic) => diagnostic.function),
          ['last', 'other'],
        );
        return diagnostics.every(({ instruction }) => instruction.includes('@llvm.unheard.of'));
      },
    );
  });
}
