import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';

const kernel = (use) => `target triple = "nvptx64-nvidia-cuda"
  define ptx_kernel void @k(ptr %out) {
    %workspace = call i32 asm "mov.u32 $0, %envreg2;", "=r"()
    ${use}
    ret void
  }`;

test("a kernel is warned about only if it uses a cooperative launch's memory", () => {
  assert.match(compile(kernel('store i32 %workspace, ptr %out')).warnings[0].message, /no launch is cooperative/);
  assert.deepEqual(compile(kernel('')).warnings ?? [], []);
});
