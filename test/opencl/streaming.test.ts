import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile, disassemble } from '../../src/index.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { runTool } from '../support/tools.ts';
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
        for (const [kernel, value] of Object.entries({ k3: 3, k35: 35, last: expected })) {
          const [out] = await launch(driver, binary, [new Int32Array(1), 40], { kernel });
          assert.equal(out[0], value, kernel);
        }
        if (driver === 'intel' && /freez|frozen/.test(name)) assert.match(disassemble(binary), /OpBitwiseAnd/);
      },
    );
  }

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
