// Running the examples and IR, all without clang.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { kernelWith } from './playground.ts';

const ENDLESS = kernelWith(`  br label %again
again:
  %seen = load volatile i32, ptr addrspace(1) %p
  %ends = icmp eq i32 %seen, 12345
  br i1 %ends, label %done, label %again
done:
  ret void`);

const assertNear = (actual, expected, tolerance) =>
  assert.ok(
    actual.length === expected.length && actual.every((each, index) => Math.abs(each - expected[index]) <= tolerance),
    `${actual} is not ${expected}`,
  );

export function runningTests(current) {
  for (const device of ['webgpu', 'emulator']) {
    const summary = device === 'webgpu' ? /^Ran in .+ ms on .*swiftshader/ : /^Ran in .+ ms on .*It found no bug/;

    test(`the examples give their results on ${device}`, async () => {
      const user = current();
      await user.pick('fractal');
      assert.equal(await user.field('picture').inputValue(), 'u8x4[400, 640]');
      for (const [name, text] of Object.entries({ Blocks: '4, 3', width: '64', height: '40', picture: 'u8x4[40, 64]' }))
        await user.field(name).fill(text);
      assert.match(await user.run(device), summary);
      assert.deepEqual(await user.pixel('picture', 40, 21), [0, 0, 0, 255]);
      assert.ok((await user.pixel('picture', 0, 0))[2] > 100);

      await user.pick('image filter');
      await user.field('Global size').fill('32, 32');
      await user.field('picture contents').fill('0, 0, 0, 0,  0, 0, 0, 0,  40, 0, 20, 0,  40, 0, 20, 0');
      assert.match(await user.run(device), summary);
      assertNear(await user.pixel('outline', 9, 9), [120, 0, 60, 255], 1);

      await user.pick('warp reduction');
      assert.match(await user.run(device), summary);
      assert.deepEqual(await user.numbers('total'), [(9999 * 10000) / 2]);
      assert.equal(await user.card('values').locator('polyline').count(), 1);

      await user.pick('matrix product');
      const twoByTwo = {
        Blocks: '1, 1',
        n: '2',
        'a contents': '1, 2, 3, 4',
        'b contents': '5, 6, 7, 8',
        c: 'f32[2, 2]',
      };
      for (const [name, text] of Object.entries(twoByTwo)) await user.field(name).fill(text);
      assert.match(await user.run(device), summary);
      assert.deepEqual(await user.numbers('c'), [19, 22, 43, 50]);

      await user.pick('Printing');
      assert.match(await user.run(device), summary);
      const printed = (await user.text('#results pre')).trim().split('\n');
      assert.equal(new Set(printed).size, 8);
      assert.ok(printed.includes('Hello from thread 3 of block 1'));
    });
  }

  test("the emulator's findings are underlined, and lead to their place", async () => {
    const user = current();
    await user.pick('race');
    assert.match(await user.run(), /It found a bug/);
    assert.deepEqual(await user.texts('.underlined'), ['sums', '+=']);
    assert.match(await user.text('#results .error'), /^11:31: data race/);
    await user.page.click('#results .note button');
    assert.match(
      await user.page.evaluate('getSelection().anchorNode.parentElement.closest(".cm-line").innerText'),
      /\+=/,
    );
  });

  test('an endless kernel can be stopped, is kept from the GPU, and the next one runs', async () => {
    const user = current();
    await user.paste(ENDLESS);
    await user.page.selectOption('#device', 'unchecked');
    await user.page.click('#run');
    await user.page.waitForTimeout(1000);
    await user.page.click('#run:text("Stop")');
    assert.equal(await user.text('.summary'), 'Stopped.');
    assert.equal(await user.run('webgpu'), 'It did not run.');
    assert.match(await user.text('#results .error'), /^7:1: a loop has not ended after/);
    assert.deepEqual(await user.texts('.underlined'), ['br']);
    await user.field('p').fill('i32[1]');
    await user.field('p contents').fill('12345');
    assert.match(await user.run(), /^Ran in/);
  });

  test('a wrong field is refused by name', async () => {
    const user = current();
    const refusals = [
      ['x', 'lots', /'x' takes a type and a size/],
      ['x', 'f32[1000000000]', /'x' would take 4000000000 bytes/],
      ['x contents', '1, two', /'x' takes zeros, .* or numbers, not 'two'/],
      ['Local size', '0', /a size is one to three whole numbers/],
    ];
    for (const [name, text, message] of refusals) {
      await user.field(name).fill(text);
      assert.equal(await user.run('emulator'), 'It did not run.');
      assert.match(await user.text('#results .error'), message);
      await user.field(name).fill('');
    }
  });

  test('a picture that is opened is not taken for code, and fills images', async () => {
    const user = current();
    await user.pick('image filter');
    const source = await user.source();
    const dataUrl = await user.page.evaluate(`{
      const context = document.createElement('canvas').getContext('2d');
      context.fillStyle = '#123456';
      context.fillRect(0, 0, 300, 150);
      context.canvas.toDataURL();
    }`);
    await user.open('photo.ll', Buffer.from(dataUrl.split(',')[1], 'base64'));
    assert.match(await user.text('#notice'), /photo.ll is a picture/);
    assert.equal(await user.source(), source);
    await user.field('Global size').fill('32, 32');
    await user.run('emulator');
    assert.deepEqual(await user.pixel('picture', 5, 5), [0x12, 0x34, 0x56, 255]);
  });
}
