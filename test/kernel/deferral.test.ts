// A module of many kernels has them deferred: see src/ir/deferral.ts. These have a surprise in their last kernel.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile, disassemble } from '../../src/index.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { runTool } from '../support/tools.ts';

const ON_INTEL = needsDriver('intel', 'spirv-val', 'llvm-as-22');

function moduleWith(body, rest = '') {
  const plain = Array.from(
    { length: 9 },
    (_, n) => `define spir_kernel void @k${n}(ptr addrspace(1) %out, i32 %x) {
      call spir_func void @put(ptr addrspace(1) %out, i32 ${n})
      ret void
    }`,
  );
  return `target triple = "spir64"
    define spir_func void @put(ptr addrspace(1) %out, i32 %x) {
      store i32 %x, ptr addrspace(1) %out
      ret void
    }
    ${plain.join('\n')}
    define spir_kernel void @last(ptr addrspace(1) %out, i32 %x) {
      ${body}
      ret void
    }
    ${rest}`;
}

const STORE = 'store i32 %r, ptr addrspace(1) %out';
const CASES = {
  'nothing unusual': [`%r = add i32 %x, 1\n${STORE}`, '', 41],
  'a call of an earlier kernel': ['call spir_kernel void @k7(ptr addrspace(1) %out, i32 0)', '', 7],
  'a callee with an odd signature': [
    `%n = trunc i32 %x to i5\n%m = call spir_func i5 @twice(i5 %n)\n%r = zext i5 %m to i32\n${STORE}`,
    'define spir_func i5 @twice(i5 %n) {\n%m = add i5 %n, %n\nret i5 %m\n}',
    16,
  ],
  'a frozen result of a shift in a callee': [
    `%s = call spir_func i32 @shift(i32 %x)\n%f = freeze i32 %s\n%r = xor i32 %f, %f\n${STORE}`,
    'define spir_func i32 @shift(i32 %n) {\n%m = shl nsw i32 1, %n\nret i32 %m\n}',
    0,
  ],
  'an argument that its callee freezes': [
    `%s = shl i32 1, %x\n%r = call spir_func i32 @none(i32 %s)\n${STORE}`,
    'define spir_func i32 @none(i32 %n) {\n%f = freeze i32 %n\n%m = sub i32 %f, %f\nret i32 %m\n}',
    0,
  ],
  'a table in the private space': [
    `%i = and i32 %x, 1\n%p = getelementptr i32, ptr @table, i32 %i\n%r = load i32, ptr %p\n${STORE}`,
    '@table = private constant [2 x i32] [i32 5, i32 6]',
    5,
  ],
};

for (const [name, [body, rest, expected]] of Object.entries(CASES)) {
  test(`many kernels, the last with ${name}`, ON_INTEL, async () => {
    const text = moduleWith(body, rest);
    const { binary } = compile(text);
    runTool('spirv-val', ['-'], binary);
    assert.deepEqual(compile(runTool('llvm-as-22', ['--disable-verify', '-', '-o', '-'], text)).binary, binary);
    for (const [kernel, value] of Object.entries({ k3: 3, last: expected })) {
      const [out] = await launch('intel', binary, [new Int32Array(1), 40], { kernel });
      assert.equal(out[0], value, kernel);
    }
    if (name.includes('freez') || name.includes('frozen')) assert.match(disassemble(binary), /OpBitwiseAnd/);
  });
}

test('the errors of many kernels are reported together, with their instructions', () => {
  const refused = 'define spir_kernel void @other() {\n%v = call i32 @llvm.unheard.of()\nret void\n}';
  const text = moduleWith('%v = call i32 @llvm.unheard.of()', `declare i32 @llvm.unheard.of()\n${refused}`);
  assert.throws(
    () => compile(text),
    ({ diagnostics }) => {
      assert.deepEqual(
        diagnostics.map((diagnostic) => diagnostic.function),
        ['last', 'other'],
      );
      return diagnostics.every(({ instruction }) => instruction.includes('@llvm.unheard.of'));
    },
  );
});
