// Source through the WebAssembly clang, which one page loads once for all of these.
import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { test } from 'node:test';

const TUTORIAL = `#include <stdio.h>
#include <time.h>
#include "../common/book.h"
#define N (1 << 3)
struct Scale { float by; int plus[2]; };
__constant__ float offsets[2];
__global__ void add(const int *a, float2 *c, Scale scale, int n) {
  int i = blockIdx.x;
  if (i < n) c[i] = make_float2(a[i] * scale.by + scale.plus[1], offsets[i % 2]);
}
long now() { return clock(); }
int main() {
  int *a; float2 *c;
  HANDLE_ERROR(cudaMalloc((void **)&a, N * sizeof(int)));
  HANDLE_ERROR(cudaMalloc((void **)&c, N * sizeof(float2)));
  add<<<N, 1>>>(a, c, Scale{}, N - 5);
}`;

export function sourceTests(current, clangRequests) {
  test('clang is fetched for the first edit of source, with a progress bar, and the page goes on meanwhile', async () => {
    const user = current();
    assert.deepEqual(clangRequests, []);
    const held = new EventEmitter();
    const released = once(held, 'release');
    await user.page.context().route('**/clang/*.tar', (route) => released.then(() => route.continue()));
    await user.pick('race');
    await user.page.locator('#input .cm-line', { hasText: 'int before' }).click();
    await user.page.keyboard.press('End');
    await user.page.keyboard.insertText(' __syncthreads();');
    await user.page.waitForFunction('document.getElementById("progress").value > 0');
    assert.ok(await user.page.isVisible('#progress'));
    await user.pick('warp reduction');
    assert.match(await user.run('emulator'), /no bug/);
    held.emit('release');
    await user.pick('race.cu');
    assert.ok(await user.page.isHidden('#progress'));
    assert.match(await user.run(), /no bug/);
    assert.deepEqual(
      await user.numbers('values'),
      Array.from({ length: 64 }, (_, index) => index + 1),
    );
    assert.equal(clangRequests.filter((url) => url.endsWith('.tar')).length, 1);
  });

  test("a pasted tutorial runs with its own launch, though its helpers' header is missing", async () => {
    const user = current();
    await user.paste(TUTORIAL);
    assert.equal(await user.text('#name'), 'add.cu');
    const warnings = await user.texts('#problems li');
    assert.match(warnings.join('\n'), /^3:1: .* no '..\/common\/book.h'.*\n14:3: .*'HANDLE_ERROR'.* is left out$/);
    const guesses = await Promise.all(
      ['Blocks', 'Threads', 'a', 'c', 'n'].map((name) => user.field(name).inputValue()),
    );
    assert.deepEqual(guesses, ['8', '1', 'i32[8]', 'f32x2[8]', '3']);
    for (const [name, text] of Object.entries({ 'scale.by': '0.5', 'scale.plus': '0, 10', 'offsets contents': '7, 9' }))
      await user.field(name).fill(text);
    await user.run('webgpu');
    assert.deepEqual((await user.numbers('c')).slice(0, 8), [10, 7, 10.5, 9, 11, 7, 0, 0]);
  });

  test('OpenCL C and HIP compile, and an error is underlined in the source', async () => {
    const user = current();
    await user.paste('kernel void f(global int *p) {\n  /* größer */ p[0] = missing;\n}');
    assert.equal(await user.text('#name'), 'f.cl');
    assert.deepEqual(await user.texts('.underlined'), ['missing']);
    await user.paste('int unknown(int);\nkernel void g(global int *p) {\n  p[0] =\n    unknown(p[1]);\n}');
    await user.choose('target', 'vulkan1.3');
    assert.match(await user.text('#problems'), /^4:5: .*'unknown'/);
    await user.paste('#include <hip/hip_runtime.h>\n__global__ void twice(int *p) { p[hipThreadIdx_x] *= 2; }');
    assert.equal(await user.text('#name'), 'twice.hip');
    await user.run('webgpu');
    assert.deepEqual((await user.numbers('p')).slice(0, 3), [0, 2, 4]);
  });
}
