// The playground in a page of Chromium, as a user works it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { example } from '../support/project.ts';

export const SAXPY = readFileSync(example('saxpy.ll'), 'utf8');

/** A kernel of IR around a body, with `%p` for a buffer. */
export const kernelWith = (body, name = 'k') =>
  `target triple = "spir64"\ndefine spir_kernel void @${name}(ptr addrspace(1) %p) {\n${body}\n}\n`;

export class Playground {
  /** Exceptions that the page did not catch. */
  errors = [];

  constructor(page, url) {
    this.page = page;
    this.url = url;
    page.setDefaultTimeout(240_000);
    page.on('pageerror', (error) => this.errors.push(error));
  }

  settled = () => this.page.waitForSelector('body[aria-busy=false]');
  texts = (selector) => this.page.locator(selector).allTextContents();
  text = (selector) => this.page.innerText(selector);
  value = (selector) => this.page.inputValue(selector);
  field = (name) => this.page.getByLabel(name, { exact: true }).and(this.page.locator('input'));
  shown = () => this.text('#out > .view:not([hidden])');
  source = () => this.text('#input .cm-content');

  /** With nothing kept from before. */
  static async inNewContext(browser, url, options = {}) {
    return new Playground(await (await browser.newContext(options)).newPage(), url);
  }

  async visit(url = this.url) {
    await this.page.goto(url);
    await this.settled();
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  async choose(id, value) {
    await this.page.selectOption(`#${id}`, value);
    await this.settled();
  }

  /** By a part of its title. */
  async pick(part) {
    const titles = await this.texts('#document option');
    const index = titles.findIndex((title) => title.includes(part));
    assert.ok(index >= 0, `no '${part}' among ${titles}`);
    await this.choose('document', { index });
  }

  async view(name) {
    await this.page.locator(`#view-${name}`).dispatchEvent('click');
    await this.settled();
    return this.shown();
  }

  async typeAfter(keys, text) {
    await this.page.focus('#input .cm-content');
    for (const key of keys) await this.page.keyboard.press(key);
    await this.page.keyboard.insertText(text);
    await this.settled();
  }

  paste = (text) => this.typeAfter(['ControlOrMeta+a'], text);
  append = (text) => this.typeAfter(['Control+End'], text);

  async open(name, content) {
    await this.page.setInputFiles('#file', {
      name,
      mimeType: 'application/octet-stream',
      buffer: Buffer.from(content),
    });
    await this.settled();
  }

  async download() {
    const [file] = await Promise.all([this.page.waitForEvent('download'), this.page.click('#download')]);
    return { name: file.suggestedFilename(), bytes: new Uint8Array(readFileSync(await file.path())) };
  }

  /** Gives the summary. */
  async run(device = undefined) {
    if (device) await this.page.selectOption('#device', device);
    await this.page.keyboard.press('Control+Enter');
    await this.page.waitForSelector('#results[aria-busy=false]');
    return this.text('.summary');
  }

  card = (name) => this.page.locator(`.card[aria-label="${name}"]`);

  /** The first page of a result's table. */
  async numbers(name) {
    await this.card(name).getByRole('button', { name: 'Table' }).dispatchEvent('click');
    return (await this.card(name).locator('td').allTextContents()).map(Number);
  }

  pixel(name, x, y) {
    const read = (canvas, [x, y]) => [...canvas.getContext('2d').getImageData(x, y, 1, 1).data];
    return this.card(name).locator('canvas').evaluate(read, [x, y]);
  }

  async chooseLine(part) {
    await this.page.locator('#input .cm-line', { hasText: part }).click({ position: { x: 4, y: 4 } });
    await this.page.waitForSelector('#output .marked');
    return (await this.texts('#output .marked')).join('\n');
  }
}
