import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import { build, preview } from 'vite';
import volute from '../../dist/plugin.js';
import { example, projectWith } from '../support/project.ts';
import { findTool, needs } from '../support/tools.ts';

const MAIN = `import { openDevice } from 'volute/runtime';
import kernels from './saxpy.ll';
window.run = async () => {
  const program = await (await openDevice({ api: 'emulator' })).load(kernels);
  const y = Float32Array.of(10, 20, 30);
  const error = await program.launch('saxpy', { global: 4 }, [2, Float32Array.of(1, 2, 3, 4), y]).catch((e) => e);
  return [y.join(), error.findings[0].kind];
};`;

async function built(options) {
  const root = projectWith({
    'index.html': '<script type="module" src="main.js"></script>',
    'main.js': MAIN,
    'saxpy.ll': readFileSync(example('saxpy.ll')),
  });
  await build({ root, logLevel: 'error', plugins: [volute(options)] });
  return root;
}

test('a page runs kernels on the emulator, and fetches it only then', needs('chromium'), async (context) => {
  const server = await preview({ root: await built({ target: 'opencl' }), logLevel: 'error', preview: { port: 0 } });
  const browser = await chromium.launch({ executablePath: findTool('chromium') });
  context.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  const fetched = await page.evaluate(() =>
    performance.getEntriesByType('resource').map((each) => each.decodedBodySize),
  );
  assert.ok(fetched.reduce((sum, bytes) => sum + bytes) < 150_000, `the page has fetched ${fetched} bytes`);
  assert.deepEqual(await page.evaluate(() => window.run()), ['12,24,36', 'out-of-bounds']);
});

test('a page with kernels for WebGPU is built without the emulator', async () => {
  const assets = join(await built({ target: 'webgpu' }), 'dist/assets');
  for (const file of readdirSync(assets)) assert.doesNotMatch(readFileSync(join(assets, file), 'utf8'), /WebAssembly/);
});
