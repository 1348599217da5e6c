// Reloads, links, and the shelf of documents.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { kernelWith, SAXPY } from './playground.ts';

/** As docs/playground.md describes it. */
const fragmentOf = (work) => `#${deflateSync(JSON.stringify(work)).toString('base64url')}`;

async function controlsOf(user) {
  const values = await Promise.all(['#target', '#language'].map(user.value));
  return [...values, await user.page.isChecked('#extensions'), await user.text('nav [aria-pressed=true]')];
}

export function keepingTests(current, newcomer) {
  test('work outlasts a reload, and going back shows controls and output that agree', async () => {
    const user = current();
    await user.append('; my remark');
    await user.field('a').fill('7');
    await user.choose('target', 'vulkan1.2');
    await user.page.check('#extensions');
    await user.view('kernels');
    await user.reload();
    assert.match(await user.text('#name'), /saxpy.ll/);
    assert.deepEqual(await controlsOf(user), ['vulkan1.2', 'auto', true, 'Kernels']);
    await user.choose('target', 'opencl1.2');
    await user.page.uncheck('#extensions');
    await user.page.goto('about:blank');
    await user.page.goBack();
    await user.settled();
    assert.deepEqual(await controlsOf(user), ['opencl1.2', 'auto', false, 'Kernels']);
    assert.match(await user.shown(), /OpenCL\s+SPIR-V\s+1\.0/);
    await user.view('run');
    assert.equal(await user.field('a').inputValue(), '7');
    await user.append('!');
    assert.match(await user.source(), /; my remark!$/);
  });

  test('an example, a file or pasted text never replaces what was typed', async () => {
    const user = current();
    await user.paste(kernelWith('  ret void', 'mine'));
    await user.append('; more');
    await user.pick('fractal');
    await user.page.focus('#input .cm-content');
    await user.page.keyboard.press('Control+z');
    assert.match(await user.source(), /^\/\/ The Mandelbrot set/);
    await user.pick('mine.ll');
    await user.open('theirs.ll', kernelWith('  ret void', 'theirs'));
    await user.pick('mine.ll');
    await user.paste(kernelWith('  ret void', 'next'));
    await user.pick('mine.ll');
    assert.match(await user.source(), /@mine.*; more$/s);
    user.page.once('dialog', (dialog) => dialog.accept());
    await user.page.click('#discard');
    const titles = await user.texts('#document option');
    assert.deepEqual(
      ['mine.ll', 'theirs.ll', 'next.ll'].map((title) => titles.includes(title)),
      [false, true, true],
    );
  });

  test('two tabs that edit one document both keep their work', async () => {
    const user = current();
    await user.paste(kernelWith('  ret void', 'twice'));
    const other = new user.constructor(await user.page.context().newPage(), user.url);
    await other.visit();
    await other.append('; second tab');
    await other.page.close();
    await user.append('; first tab');
    await user.reload();
    assert.match(await user.source(), /; first tab$/);
    await user.pick('twice.ll (2)');
    const newer = await user.source();
    await user.choose('document', { label: 'twice.ll' });
    assert.deepEqual(
      [newer, await user.source()].map((text) => /; \w+/.exec(text)[0]),
      ['; first', '; second'],
    );
  });

  test('a link holds the source, target, view and launch, and runs nothing', async () => {
    const user = current();
    await user.paste(`; größer 😀\n${SAXPY}`);
    for (const [name, text] of Object.entries({ a: '10', 'Global size': '4', 'Local size': '4', 'y contents': '5' }))
      await user.field(name).fill(text);
    await user.page.selectOption('#device', 'unchecked');
    await user.choose('target', 'vulkan1.4');
    await user.view('wgsl');
    await user.page.click('#share');
    const link = await user.value('#link');

    const colleague = await newcomer();
    await colleague.visit(link);
    assert.match(await colleague.source(), /^; größer 😀/);
    assert.deepEqual(await controlsOf(colleague), ['vulkan1.4', 'auto', false, 'WGSL']);
    assert.match(await colleague.view('run'), /Press Run/);
    assert.match(await colleague.run(), /emulator\.$/);
    assert.deepEqual(await colleague.numbers('y'), [5, 15, 25, 35]);
    assert.equal(new URL(colleague.page.url()).hash, '');
    await colleague.page.context().close();
  });

  test("a link's text stays text, and a damaged one changes nothing", async () => {
    const user = current();
    const markup = '"><img src=x onerror=alert(1)>';
    const work = {
      file: markup,
      text: `; ${markup}\n${SAXPY}`,
      target: markup,
      view: 7,
      fields: { 'saxpy a': markup },
    };
    await user.page.goto(user.url + fragmentOf({ ...work, runs: true }));
    await user.page.waitForSelector('#name:has-text("onerror")');
    await user.settled();
    assert.deepEqual(await controlsOf(user), ['opencl', 'auto', false, 'Run']);
    assert.equal(await user.field('a').inputValue(), markup);
    assert.match(await user.text('#results'), /^Press Run/);
    await user.run('emulator');
    assert.match(await user.text('#results .error'), /'a' takes numbers, not '"><img'/);
    assert.equal(await user.page.locator('img[src=x]').count(), 0);
    await user.page.goto(user.url + fragmentOf({ text: SAXPY }).slice(0, -20));
    await user.page.waitForSelector('#notice:has-text("damaged")');
    assert.match(await user.source(), /onerror/);
  });
}
