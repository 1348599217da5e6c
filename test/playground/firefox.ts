// Playwright drives only its own build of Firefox, so Debian's is driven by Puppeteer.
import assert from 'node:assert/strict';
import puppeteer from 'puppeteer-core';
import { findTool } from '../support/tools.ts';

const SOURCE = '__global__ void square(int *p) { int i = threadIdx.x; p[i + 1] = i * i; printf("%d;", i); }';

export async function compilesAndEmulatesInFirefox(url) {
  // It would optimize all of clang in the background, which takes minutes.
  const extraPrefsFirefox = { 'javascript.options.wasm_optimizingjit': false };
  const executablePath = findTool('firefox-esr');
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath, extraPrefsFirefox, timeout: 240_000 });
  try {
    const [page] = await browser.pages();
    page.setDefaultTimeout(240_000);
    const texts = (selector) => page.$$eval(selector, (all) => all.map(({ textContent }) => textContent));
    await page.goto(url);
    await page.waitForSelector('body[aria-busy=false] #fields input');
    await page.focus('#input .cm-content');
    await page.evaluate(`{
      const content = document.querySelector('#input .cm-content');
      content.dispatchEvent(new KeyboardEvent('keydown', { key: 'a', ctrlKey: true }));
      document.execCommand('insertText', false, ${JSON.stringify(SOURCE)});
    }`);
    await page.waitForSelector('body[aria-busy=false] #fields [name=p]');
    assert.deepEqual(await texts('#name, #problems li'), ['square.cu']);
    await page.select('#device', 'emulator');
    await page.click('#run');
    await page.waitForSelector('#results[aria-busy=false]');
    assert.deepEqual((await texts('.card td')).slice(0, 5), ['0', '0', '1', '4', '9']);
    assert.match((await texts('#results pre')).join(), /^0;1;2;/);
    assert.match((await texts('#results .error')).join(), /out of bounds: work-item 255 writes 'p\[256\]'/);
    assert.deepEqual(await texts('.underlined'), ['=']);
  } finally {
    await browser.close();
  }
}
