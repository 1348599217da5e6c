// Phones, dark mode, and files that do not arrive.
import assert from 'node:assert/strict';
import { test } from 'node:test';

export function surroundingTests(newcomer) {
  test('a phone in dark mode gets a dark page, controls for a finger, and nothing that sticks out', async () => {
    const user = await newcomer({ colorScheme: 'dark', viewport: { width: 360, height: 740 }, hasTouch: true });
    await user.visit();
    await user.pick('race');
    await user.run();
    const colours = await user.page.evaluate(`['html', '.cm-gutters', '#target', '#fields input'].map(
      (selector) => getComputedStyle(document.querySelector(selector)).backgroundColor)`);
    for (const colour of colours) assert.ok(colour.match(/\d+/g).length === 3 && !/\d{3}/.test(colour), colour);
    const tooSmall = (controls) =>
      controls.filter(({ offsetWidth, offsetHeight }) => Math.min(offsetWidth, offsetHeight) < 44).map(({ id }) => id);
    const controls = user.page.locator('button, select, label, input:not([type=checkbox])').filter({ visible: true });
    for (const view of ['run', 'spirv', 'passes', 'kernels', 'flow']) {
      await user.view(view);
      assert.deepEqual(await controls.evaluateAll(tooSmall), [], view);
      assert.equal(await user.page.evaluate('document.documentElement.scrollWidth'), 360, view);
    }
    const [input, output] = await Promise.all(
      ['#input', '#panel'].map((pane) => user.page.locator(pane).boundingBox()),
    );
    assert.ok(input.height > 200 && output.y >= input.y + input.height);
    await user.page.context().close();
  });

  test('a worker or a clang that does not load gets a message, and another try', async () => {
    const user = await newcomer();
    const context = user.page.context();
    await context.route('**/worker-*.js', (route) => route.abort());
    await context.route('**/clang/*.{wasm,tar}', (route) => route.abort());
    await user.visit();
    assert.match(await user.text('#notice'), /The compiler has stopped: its script could not be loaded/);
    assert.match(await user.source(), /Mandelbrot/);
    await context.unroute('**/worker-*.js');
    assert.match(await user.view('spirv'), /OpEntryPoint/);
    await user.append('// edited');
    assert.match(await user.text('#problems'), /the WebAssembly clang could not be loaded/);
    assert.ok(await user.page.isHidden('#progress'));
    await context.close();
  });
}
