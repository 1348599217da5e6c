// `volute/source` as an application bundles it.
import assert from 'node:assert/strict';
import { build, preview } from 'vite';
import { projectWith } from '../support/project.ts';

const MAIN = `import { openDevice } from 'volute/runtime';
import { compileSource } from 'volute/source';

async function main() {
  const shares = [];
  const [source, refusal] = await Promise.all([
    compileSource('#include "scale.h"\\n__global__ void triple(int *p) { p[threadIdx.x] = scale(p[threadIdx.x]); }', {
      defines: { FACTOR: 3 },
      headers: { 'scale.h': '__device__ int scale(int x) { return FACTOR * x; }' },
      onProgress: (share) => shares.push(share),
    }),
    compileSource('kernel void f() {\\n  missing = 1;\\n}', { target: 'webgpu' }).catch((error) => error.message),
  ]);
  const program = await (await openDevice({ api: 'webgpu' })).load(source);
  const values = Int32Array.of(1, 2, 3);
  await program.launch('triple', { global: 3, local: 3 }, [values]);
  return { values: [...values], refusal, shares: [shares[0], shares.at(-1)] };
}
window.result = main();`;

export async function compilesInAnApplication(browser) {
  const root = projectWith({ 'index.html': '<script type="module" src="main.js"></script>', 'main.js': MAIN });
  const config = { root, logLevel: 'error', build: { reportCompressedSize: false }, preview: { port: 0 } };
  await build(config);
  const server = await preview(config);
  const page = await browser.newPage();
  try {
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.goto(server.resolvedUrls.local[0]);
    const { values, refusal, shares } = await page.evaluate('window.result');
    assert.deepEqual({ values, shares }, { values: [3, 6, 9], shares: [0, 1] });
    assert.match(refusal, /^kernel.cl:2:3: error: use of undeclared identifier 'missing'/);
    assert.equal(requests.filter((url) => url.endsWith('.tar')).length, 1);
  } finally {
    await Promise.all([page.close(), server.close()]);
  }
}
