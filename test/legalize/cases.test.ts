// Each file in cases/ shows one kind of IR that SPIR-V cannot express directly, with its right result.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { launch, needsDriver } from '../support/launch.ts';

/** `@get` reads the nth input, which is n; `@put` writes a result. */
const HELPERS = `
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @get(ptr addrspace(1) %in, i32 %n) {
  %after = getelementptr i32, ptr addrspace(1) %in, i32 %n
  %at = getelementptr i32, ptr addrspace(1) %after, i32 -1
  %value = load i32, ptr addrspace(1) %at
  ret i32 %value
}

define internal spir_func void @put(ptr addrspace(1) %out, i32 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %value, ptr addrspace(1) %at
  ret void
}
`;

const folder = new URL('cases/', import.meta.url);

for (const file of readdirSync(folder)) {
  const text = readFileSync(new URL(file, folder), 'utf8');
  const expected = Uint32Array.from(text.match(/^; expect: (.*)/m)[1].split(' '), Number);
  for (const driver of ['intel', 'pocl', 'vulkan']) {
    test(`${file} on ${driver}`, needsDriver(driver), async () => {
      const input = Uint32Array.from({ length: 16 }, (_, index) => index + 1);
      const [output] = await launch(driver, HELPERS + text, [new Uint32Array(expected.length), input]);
      assert.deepEqual(output, expected);
    });
  }
}
