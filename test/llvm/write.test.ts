import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { printModule } from '../../src/front/llvm/print/module.ts';
import { readModule } from '../../src/front/llvm/read.ts';
import { writeBitcode } from '../../src/front/llvm/write/module.ts';
import { compile } from '../../src/index.ts';
import { assertBitcodeEqualsText } from '../support/debug-info.ts';
import { needs, root, runToolQuietly, scratchFolder, volute } from '../support/tools.ts';

const inputOf = (name) => readFileSync(join(root, 'test/llvm/inputs', name));

for (const name of ['kernels.ll', 'writable.ll']) {
  test(
    `the bitcode of ${name} is read back as its text, by Volute and by LLVM`,
    needs('llvm-dis-19', 'llvm-dis-22'),
    () => {
      const module = readModule(inputOf(name), name);
      const [bitcode, text] = [writeBitcode(module), printModule(module)];
      assert.equal(printModule(readModule(bitcode, name)), text);
      for (const version of ['19', '22']) {
        const printed = (input) =>
          String(runToolQuietly(`llvm-dis-${version}`, ['-o', '-'], input)).replace(/; preds = .*/g, '');
        assert.equal(printed(bitcode), printed(runToolQuietly(`llvm-as-${version}`, ['-o', '-'], text)));
      }
    },
  );
}

test('lift writes bitcode for a name with .bc, which compiles again', needs('llvm-dis-19', 'llvm-dis-22'), () => {
  const folder = scratchFolder();
  const { binary } = compile(readFileSync(join(root, 'examples/reduce.ll')));
  const text = assertBitcodeEqualsText(binary);
  writeFileSync(join(folder, 'in.spv'), binary);
  assert.equal(volute(['lift', 'in.spv', '-o', 'out.BC'], { cwd: folder }).status, 0);
  const bitcode = readFileSync(join(folder, 'out.BC'));
  assert.equal(bitcode.toString('latin1', 0, 2), 'BC');
  assert.deepEqual(compile(bitcode).binary, compile(text).binary);
});
