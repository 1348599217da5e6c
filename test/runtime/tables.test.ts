// Long constant arrays, which the compiler holds as bytes.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { CLI } from '../cli/support.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { folderWith } from '../support/project.ts';
import { runTool } from '../support/tools.ts';

function moduleWith(type, length, initializer) {
  return `target triple = "spir64"
    @table = addrspace(2) constant [${length} x ${type}] ${initializer}
    define spir_kernel void @k(ptr addrspace(1) %out, i32 %i) {
      %at = getelementptr ${type}, ptr addrspace(2) @table, i32 %i
      %chosen = load ${type}, ptr addrspace(2) %at
      store ${type} %chosen, ptr addrspace(1) %out
      %fixed = load ${type}, ptr addrspace(2) getelementptr (${type}, ptr addrspace(2) @table, i32 3)
      %next = getelementptr ${type}, ptr addrspace(1) %out, i32 1
      store ${type} %fixed, ptr addrspace(1) %next
      ret void
    }`;
}

const TABLES = [
  ['i16', Int16Array, 70_000, (index) => (index % 999) - 500],
  ['i64', BigInt64Array, 5000, (index) => BigInt(index) - 2n ** 62n],
  ['double', Float64Array, 5000, (index) => index + 0.5],
  ['i8', Int8Array, 5000, (index) => (index === 9 ? 'undef' : index % 100)],
];

for (const [type, array, length, valueAt] of TABLES) {
  test(
    `a table of ${length} ${type} keeps its values`,
    needsDriver('vulkan', 'intel-opencl', 'llvm-as-22'),
    async () => {
      const text = moduleWith(type, length, `[${Array.from({ length }, (_, index) => `${type} ${valueAt(index)}`)}]`);
      for (const [driver, module] of [
        ['vulkan', text],
        ['intel', runTool('llvm-as-22', ['-o', '-'], text)],
      ]) {
        const [out] = await launch(driver, module, [new array(2), length - 1]);
        assert.deepEqual([...out], [valueAt(length - 1), valueAt(3)]);
      }
    },
  );
}

test('a table of 10 MB compiles in a heap of 64 MB', () => {
  const cwd = folderWith({ 'a.ll': moduleWith('i8', 1e7, `c"${'0123456789'.repeat(1e6)}"`) });
  const args = ['--max-old-space-size=64', CLI, 'compile', 'a.ll', '--target', 'vulkan1.3'];
  assert.equal(spawnSync(process.execPath, args, { cwd }).status, 0);
});
