// Each file in cases/ shows one kind of IR that SPIR-V cannot express directly, with its right result.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { printModule } from '../../src/front/llvm/print/module.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { CASES, legalized } from './support.ts';

const input = Uint32Array.from({ length: 16 }, (_, index) => index + 1);

async function check(driver, text, expected) {
  const [output] = await launch(driver, text, [new Uint32Array(expected.length), input]);
  assert.deepEqual(output, expected);
}

for (const [file, { text, expected }] of CASES) {
  for (const driver of ['intel', 'pocl', 'vulkan']) {
    test(`${file} on ${driver}`, needsDriver(driver), () => check(driver, text, expected));
  }
  // The emulator reports a trap.
  if (file !== 'trap.ll') test(`${file} on the emulator`, () => check('emulator', text, expected));
}

for (const file of ['wide-integers.ll', 'odd-widths.ll', 'bool-masks.ll', 'struct-layouts.ll', 'bfloat.ll']) {
  test(`${file} with no integers but i32`, needsDriver('intel'), () => {
    const { text, expected } = CASES.get(file);
    return check('intel', printModule(legalized(text, 'opencl', { integerWidths: [32] }).module), expected);
  });
}

test('kernel arguments of illegal types are passed as their bytes', needsDriver('intel'), async () => {
  const text = `target triple = "spir64"
    define spir_kernel void @k(ptr addrspace(1) %out, i1 %flag, i24 %odd, i128 %wide) {
      %high = lshr i128 %wide, 64
      %part = trunc i128 %high to i32
      %extended = zext i24 %odd to i32
      %sum = add i32 %part, %extended
      %result = select i1 %flag, i32 %sum, i32 0
      store i32 %result, ptr addrspace(1) %out
      ret void
    }`;
  const [output] = await launch('intel', text, [new Uint32Array(1), 1, 0x7f000005, BigUint64Array.of(1n, 20n)]);
  assert.deepEqual([...output], [25]);
});
