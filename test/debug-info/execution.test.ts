// Modules with debug information on real drivers. To see what a debugger would, each DebugValue of one variable becomes a
// store, and the kernel gives the last value that was stored in place of its result.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assemble, compile, disassemble } from '../../src/index.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { irOf } from './support.ts';

const NOWHERE = 0x7eadbeef;
const TARGETS = { vulkan: 'vulkan1.3', intel: 'opencl', pocl: 'opencl' };

function valuesFor(n) {
  const [sum, last, chosen] = [n * (n - 1), 2 * n - 1, n > 3 ? 9 : 7];
  const product = (n + 1) * (n + 2) * (n + 3);
  return {
    product,
    sum,
    last,
    chosen,
    id: n,
    j: n,
    result: sum ^ (last * 3) ^ (chosen * 5) ^ (n * 7) ^ (n - 1) ^ n ^ (sum + 1) ^ product,
  };
}

function watching(binary, name) {
  const text = disassemble(binary).replace(/ +/g, ' ');
  const [, string] = new RegExp(`(%\\w+) = OpString "${name}"`).exec(text);
  const [, variable] = new RegExp(`(%\\w+) = .* DebugLocalVariable ${string} `).exec(text);
  const undefined32 = /(%\w+) = OpUndef %uint/.exec(text)?.[1];
  const start = text.indexOf(' %k = OpFunction ');
  const end = text.indexOf('OpFunctionEnd', start);
  const body = text
    .slice(start, end)
    .replace(/OpLabel\n/, '$&%seen = OpVariable %seen_type Function\n')
    .replace(
      new RegExp(`.* DebugValue ${variable} (%\\w+) .*`, 'g'),
      (_, value) => `OpStore %seen ${value === undefined32 ? '%nowhere' : value}`,
    )
    .replace(/OpStore (%\w+) %\w+( Aligned 4)(?!.*Aligned 4)/s, '%shown = OpLoad %uint %seen\nOpStore $1 %shown$2');
  const declarations = `%seen_type = OpTypePointer Function %uint\n%nowhere = OpConstant %uint ${NOWHERE}\n`;
  return assemble(
    (text.slice(0, start) + body + text.slice(end)).replace(/%uint = OpTypeInt 32 0\n/, `$&${declarations}`),
  );
}

async function resultOf(driver, binary, n) {
  const [out] = await launch(driver, binary, [new Int32Array(1), n]);
  return out[0];
}

for (const driver of ['vulkan', 'intel', 'pocl']) {
  test(`a kernel with debug information computes the same on ${driver}`, needsDriver(driver, 'clang-22'), async () => {
    for (const level of driver === 'pocl' ? ['-O0'] : ['-O0', '-O2']) {
      const { binary } = compile(irOf('values.cl', 22, level), { target: TARGETS[driver], debugInfo: true });
      assert.equal(await resultOf(driver, binary, 5), valuesFor(5).result);
    }
  });
}

test('the non-semantic set runs on Intel', needsDriver('intel', 'clang-22'), async () => {
  const { binary } = compile(irOf('values.cl', 22, '-O2'), { target: 'spv1.4', debugInfo: 'nonsemantic-shader-100' });
  assert.equal(await resultOf('intel', binary, 5), valuesFor(5).result);
});

for (const [driver, level, names] of [
  ['vulkan', '-O0', ['sum', 'last', 'chosen', 'id', 'j', 'product']],
  // clang's optimizer loses the others, or describes them wrongly.
  ['vulkan', '-O2', ['id', 'j']],
  ['intel', '-O2', ['id', 'j']],
]) {
  test(
    `a debugger would show each variable's value on ${driver}, from ${level}`,
    needsDriver(driver, 'clang-19'),
    async () => {
      const { binary } = compile(irOf('values.cl', 19, level), { target: TARGETS[driver], debugInfo: true });
      for (const name of names) {
        const watched = watching(binary, name);
        for (const n of [2, 21])
          assert.equal(await resultOf(driver, watched, n), valuesFor(n)[name], `${name} for ${n}`);
      }
    },
  );
}
