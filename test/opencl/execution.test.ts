// Each file in cases/ is run on both OpenCL drivers. Its first line has what it must write to `%out`.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { runTool } from '../support/tools.ts';
import { withTriple } from './support.ts';

const PUT = `
define internal spir_func void @put(ptr addrspace(1) %out, i32 %index, i32 %value) {
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %value, ptr addrspace(1) %at
  ret void
}`;

function testKernel(name, ir, expected, drivers = ['intel', 'pocl']) {
  for (const driver of drivers) {
    test(`${name} on ${driver}`, needsDriver(driver, 'spirv-val'), async () => {
      const { binary } = compile(withTriple(ir + PUT));
      runTool('spirv-val', ['-'], binary);
      const [output] = await launch(driver, binary, [new Uint32Array(expected.length), 1], { kernel: 'k' });
      assert.deepEqual([...output], expected);
    });
  }
}

const folder = new URL('cases/', import.meta.url);
for (const file of readdirSync(folder)) {
  const text = readFileSync(new URL(file, folder), 'utf8');
  testKernel(file, text, /^; expect: (.*)/.exec(text)[1].split(' ').map(Number));
}

const LENGTH = 70_000;
const squares = Array.from({ length: LENGTH }, (_, index) => `i8 ${(index * index) % 127}`);
testKernel(
  'an initializer longer than an instruction',
  `@table = internal addrspace(2) constant { i32, [${LENGTH} x i8] } { i32 5, [${LENGTH} x i8] [${squares}] }
  define spir_kernel void @k(ptr addrspace(1) %out, i32 %one) {
    %index = mul i32 %one, ${LENGTH - 2}
    %at = getelementptr { i32, [${LENGTH} x i8] }, ptr addrspace(2) @table, i32 0, i32 1, i32 %index
    %byte = load i8, ptr addrspace(2) %at
    %value = zext i8 %byte to i32
    call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %value)
    ret void
  }`,
  [(LENGTH - 2) ** 2 % 127],
);

const cases = Array.from({ length: 17_000 }, (_, value) => `i32 ${value}, label ${value < 16_990 ? '%low' : '%high'}`);
testKernel(
  'a switch with more cases than an instruction',
  `define spir_kernel void @k(ptr addrspace(1) %out, i32 %one) {
  entry:
    %selector = mul i32 %one, 16995
    switch i32 %selector, label %end [${cases.join(' ')}]
  low:
    br label %end
  high:
    br label %end
  end:
    %value = phi i32 [ 1, %entry ], [ 2, %low ], [ 3, %high ]
    call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %value)
    ret void
  }`,
  [3],
  ['intel'],
);
