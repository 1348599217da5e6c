// Playwright drives only its own build of Firefox, so Debian's is driven by Puppeteer.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import puppeteer, { type Browser, type Page } from 'puppeteer-core';
import { build, preview } from 'vite';
import { projectWith } from '../support/project.ts';
import { findTool } from '../support/tools.ts';

/** It would optimize all of clang in the background, which takes minutes, and keep spare processes. */
const PREFERENCES = {
  'javascript.options.wasm_optimizingjit': false,
  'dom.ipc.processPrelaunch.enabled': false,
  'browser.cache.disk.enable': false,
};
const PATIENCE = 240_000;

const APPLICATION = `import { openDevice } from 'volute/runtime';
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
  const program = await (await openDevice({ api: 'emulator' })).load(source);
  const values = Int32Array.of(1, 2, 3);
  await program.launch('triple', { global: 3, local: 3 }, [values]);
  const fetches = performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.tar')).length;
  return { values: [...values], refusal, shares: [shares[0], shares.at(-1)], fetches };
}
window.result = main();`;

export function firefoxTests(playgroundUrl) {
  let browser: Browser;
  let page: Page;
  const texts = (selector) => page.$$eval(selector, (all) => all.map(({ textContent }) => textContent));

  before(async () => {
    const timeouts = { timeout: PATIENCE, protocolTimeout: PATIENCE };
    const executablePath = findTool('firefox-esr');
    browser = await puppeteer.launch({
      browser: 'firefox',
      executablePath,
      extraPrefsFirefox: PREFERENCES,
      ...timeouts,
    });
    [page] = await browser.pages();
    page.setDefaultTimeout(PATIENCE);
  });

  after(() => browser?.close());

  test('the playground compiles, and its emulator finds the race', async () => {
    await page.goto(playgroundUrl());
    await page.waitForSelector('body[aria-busy=false]');
    await page.select('#document', 'A race to find (CUDA)');
    await page.click('#view-wgsl');
    await page.waitForSelector('body[aria-busy=false]');
    assert.match((await texts('#output .cm-line')).join('\n'), /var<workgroup>/);
    await page.click('#run');
    await page.waitForSelector('#results[aria-busy=false]');
    assert.match((await texts('#results .error')).join(), /^11:31: data race/);
    assert.deepEqual(await texts('.underlined'), ['sums', '+=']);
    assert.deepEqual((await texts('.card td')).slice(0, 2), ['1', '2']);
  });

  test("an application's page compiles CUDA with the published volute/source, and fetches clang once", async (context) => {
    const root = projectWith({ 'index.html': '<script type="module" src="main.js"></script>', 'main.js': APPLICATION });
    const config = { root, logLevel: 'error', build: { reportCompressedSize: false }, preview: { port: 0 } };
    await build(config);
    const server = await preview(config);
    context.after(() => server.close());
    await page.goto(server.resolvedUrls.local[0]);
    const { refusal, ...rest } = await page.evaluate('window.result');
    assert.deepEqual(rest, { values: [3, 6, 9], shares: [0, 1], fetches: 1 });
    assert.match(refusal, /^kernel.cl:2:3: error: use of undeclared identifier 'missing'/);
  });
}
