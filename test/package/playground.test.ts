import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, beforeEach, describe, test } from 'node:test';
import { type Browser, chromium, type Page } from 'playwright-core';
import { compile, disassemble } from '../../dist/index.js';
import { disassembleToMlir } from '../../dist/mlir.js';
import { example } from '../support/project.ts';
import { findTool, needs, root, runTool } from '../support/tools.ts';

const SAXPY = readFileSync(example('saxpy.ll'), 'utf8');

describe('the playground', needs('chromium', 'llvm-as-22'), () => {
  let server: ChildProcess;
  let browser: Browser;
  let page: Page;
  /** Page errors, and requests made after loading: there must be neither. */
  const surprises = [];

  const settled = () => page.waitForSelector('body[aria-busy=false]');
  const textOf = (selector) => page.locator(selector).allTextContents();

  async function choose(id, value) {
    await page.selectOption(`#${id}`, value);
    await settled();
  }

  async function view(name) {
    await page.click(`#view-${name}`);
    await settled();
    return page.innerText('#results > div:not([hidden])');
  }

  async function type(text) {
    await page.focus('#input .cm-content');
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.insertText(text);
    await settled();
  }

  async function drop(name, content) {
    await page.evaluate(
      ([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
        const event = new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true });
        document.querySelector('#input .cm-content').dispatchEvent(event);
      },
      [name, [...Buffer.from(content)]],
    );
    await page.waitForFunction((name) => document.getElementById('name').textContent === name, name);
    await settled();
  }

  async function download() {
    const [file] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
    return { name: file.suggestedFilename(), bytes: new Uint8Array(readFileSync(await file.path())) };
  }

  before(async () => {
    server = spawn(process.execPath, [join(root, 'scripts/playground.mjs'), '--port', '0']);
    const [url] = /http:\S+/.exec((await once(server.stdout, 'data'))[0]);
    browser = await chromium.launch({ executablePath: findTool('chromium') });
    page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => surprises.push(error));
    await page.goto(url);
    await settled();
    page.on('request', (request) => surprises.push(request.url()));
    // Once loaded, the page needs no server.
    server.kill();
  });

  beforeEach(async () => {
    await page.selectOption('#target', 'opencl');
    await choose('example', 'saxpy.ll');
  });

  afterEach(() => assert.deepEqual(surprises.splice(0), []));

  after(() => {
    server?.kill();
    return browser?.close();
  });

  test('a worker compiles each example for both APIs to the bytes that Node gives', async () => {
    assert.equal(page.workers().length, 1);
    for (const name of await textOf('#example option')) {
      await choose('example', name);
      for (const target of ['opencl', 'vulkan1.3']) {
        await choose('target', target);
        const bytes = compile(readFileSync(example(name)), { target }).binary;
        assert.deepEqual(await download(), { name: name.replace('.ll', '.spv'), bytes });
      }
    }
  });

  test('the output is shown as SPIR-V text, MLIR and lifted IR', async () => {
    assert.match(await view('spirv'), /OpEntryPoint Kernel %saxpy "saxpy"/);
    assert.match(await view('mlir'), /spirv.module Physical64 OpenCL/);
    assert.match(await view('llvm'), /define spir_kernel void @saxpy\(float/);
  });

  test('requirements and kernel arguments are listed', async () => {
    await choose('target', 'vulkan1.3');
    assert.match(await view('kernels'), /API\s+Vulkan.*PhysicalStorageBufferAddresses/s);
    assert.deepEqual((await textOf('#panel td')).slice(0, 6), ['a', 'value', 'f32', 'offset 0', 'x', 'buffer']);
  });

  test('control flow is drawn before and after structuring, with nothing cut off', async () => {
    await choose('example', 'irreducible.ll');
    await view('flow');
    const blocks = ['choose', 'done', 'entry', 'even', 'odd'];
    assert.deepEqual((await textOf('figure:first-child text')).sort(), blocks);
    assert.deepEqual((await textOf('figure:last-child g:not(.added) text')).sort(), blocks);
    assert.equal(await page.locator('figure:last-child .loop').count(), 1);
    const fits = (svg) => svg.getBBox().x >= svg.viewBox.baseVal.x && svg.getBBox().width <= svg.viewBox.baseVal.width;
    assert.ok(await page.locator('figure:last-child svg').evaluate(fits));
  });

  test('an error is marked in place, and goes when it is mended', async () => {
    await type('define i32 @f() {\n  ret i32 %missing\n}');
    assert.deepEqual(await textOf('.cm-lintRange-error'), ['%missing']);
    assert.match(await page.innerText('#errors'), /^2:11: .*'%missing'/);
    assert.ok(await page.isDisabled('#download'));
    await page.click('#errors button');
    await page.keyboard.press('Shift+End');
    await page.keyboard.insertText('0');
    await settled();
    assert.deepEqual(await textOf('.cm-lintRange-error, #errors li'), []);
    assert.ok(await page.isEnabled('#download'));
  });

  test('dropped bitcode is shown as text and compiled', async () => {
    const bitcode = runTool('llvm-as-22', ['-o', '-'], SAXPY);
    await drop('dropped.bc', bitcode);
    assert.match(await page.innerText('#input'), /spir_kernel void @saxpy/);
    assert.deepEqual(await download(), { name: 'dropped.spv', bytes: compile(bitcode).binary });
  });

  test('a dropped module is shown as it is, and one for OpenCL can be retargeted', async () => {
    const [forOpenCl, forVulkan] = ['opencl', 'vulkan1.3'].map((target) => compile(SAXPY, { target }).binary);
    await drop('shader.spv', forVulkan);
    assert.match(await page.innerText('#input'), /OpEntryPoint GLCompute/);
    assert.deepEqual((await download()).bytes, forVulkan);
    await drop('kernel.spv', forOpenCl);
    await choose('target', 'vulkan1.3');
    assert.deepEqual((await download()).bytes, compile(forOpenCl, { target: 'vulkan1.3' }).binary);
    await type(disassemble(forOpenCl).replace('"saxpy"', '"edited"'));
    assert.match(await view('kernels'), /edited/);
  });

  test('MLIR opens through the file picker, and source gets advice', async () => {
    const buffer = Buffer.from(disassembleToMlir(compile(SAXPY).binary));
    await page.setInputFiles('#file', { name: 'kernel.mlir', mimeType: 'text/plain', buffer });
    await page.waitForSelector('#name:text("kernel.mlir")');
    assert.match(await view('spirv'), /OpEntryPoint Kernel/);
    await drop('kernel.cl', 'kernel void f() {}');
    assert.match(await page.innerText('#errors'), /needs clang/);
  });

  test('names from the input stay text', async () => {
    const name = '<img src=x onerror=alert(1)>';
    await drop(`${name}.ll`, `define spir_kernel void @"${name}"(i32 %"${name}") {\n"${name}b":\n  ret void\n}`);
    for (const form of ['spirv', 'mlir', 'llvm', 'kernels', 'flow']) {
      assert.ok((await view(form)).includes(name), form);
      assert.equal(await page.locator('img[src=x]').count(), 0);
    }
    await type(`define i32 @f() { ret i32 %"${name}" }`);
    assert.ok((await page.innerText('#errors')).includes(name));
    assert.equal(await page.locator('img[src=x]').count(), 0);
  });

  test('on a phone the panes stack, and nothing sticks out', async () => {
    await page.setViewportSize({ width: 390, height: 800 });
    await view('kernels');
    const [input, output] = await Promise.all(['#input', '#panel'].map((pane) => page.locator(pane).boundingBox()));
    assert.ok(output.y >= input.y + input.height);
    const overflowing = (elements) => elements.filter((each) => each.scrollWidth > each.clientWidth).length;
    assert.equal(await page.locator('html, #views, #panel').evaluateAll(overflowing), 0);
  });
});
