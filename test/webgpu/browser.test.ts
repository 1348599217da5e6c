// A Vite application with a CUDA kernel, in Chromium.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import { build, preview } from 'vite';
import volute from '../../dist/plugin.js';
import { example, projectWith } from '../support/project.ts';
import { findTool, needs } from '../support/tools.ts';

const REVERSING = `import { openDevice } from 'volute/runtime';
import kernels from './reverse.cu';

export async function reversed() {
  const device = await openDevice({ api: 'webgpu' });
  const program = await device.load(kernels);
  const data = Float32Array.of(1, 4, 9, 16);
  await program.launch('reverse_roots', { groups: 1, local: 4 }, [data]);
  await device.dispose();
  return [...data];
}`;

const plugins = () => [volute({ target: 'webgpu' })];

function gzippedBytes({ output }) {
  const scripts = output.filter(({ fileName }) => fileName.endsWith('.js'));
  return scripts.reduce((sum, { code, source }) => sum + gzipSync(code ?? source).length, 0);
}

test('a page imports a .cu file and launches it, in under 40 KB', needs('clang-22', 'chromium'), async (context) => {
  const root = projectWith({
    'reverse.cu': readFileSync(example('reverse.cu')),
    'reversing.js': REVERSING,
    'index.html': `<script type="module">import { reversed } from './reversing.js'; window.result = reversed();</script>`,
    'worker.js': "import { reversed } from './reversing.js'; reversed().then(postMessage);",
  });
  const config = { root, plugins: plugins(), logLevel: 'silent' };
  const bytes = gzippedBytes(await build(config));
  context.diagnostic(`${bytes} bytes of JavaScript, gzipped`);
  assert.ok(bytes < 40_000);
  await build({
    ...config,
    build: { emptyOutDir: false, lib: { entry: 'worker.js', formats: ['es'], fileName: 'worker' } },
  });

  const server = await preview({ ...config, preview: { port: 0, host: '127.0.0.1' } });
  context.after(() => server.close());
  const args = ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader'];
  const browser = await chromium.launch({ executablePath: findTool('chromium'), args });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  assert.deepEqual(await page.evaluate('window.result'), [4, 3, 2, 1]);
  const inWorker =
    "new Promise((resolve) => (new Worker('worker.js', { type: 'module' }).onmessage = ({ data }) => resolve(data)))";
  assert.deepEqual(await page.evaluate(inWorker), [4, 3, 2, 1]);
});
