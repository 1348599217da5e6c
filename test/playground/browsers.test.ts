// The playground in Chromium and Firefox. Its suites share one build and one Chromium, since both are slow to start.
import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, beforeEach, describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { type Browser, chromium } from 'playwright-core';
import { findTool, needs, root } from '../support/tools.ts';
import { firefoxTests } from './firefox.ts';
import { keepingTests } from './keeping.ts';
import { Playground } from './playground.ts';
import { runningTests } from './running.ts';
import { sourceTests } from './source.ts';
import { surroundingTests } from './surroundings.ts';
import { viewTests } from './views.ts';

const CHROMIUM_FLAGS = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  // Painting through SwiftShader, and optimizing clang for a few runs, would take longer than the tests.
  '--disable-gpu-compositing',
  '--js-flags=--liftoff-only',
];

describe('the playground', needs('chromium', 'llvm-as-22'), () => {
  let server: ChildProcess;
  let url: string;
  let browser: Browser;
  const newcomer = (options) => Playground.inNewContext(browser, url, options);

  before(async () => {
    const script = join(root, 'scripts/playground.mjs');
    server = spawn(process.execPath, [script, '--port', '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
    const [said] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
    [url] = /http:\S+/.exec(said) ?? assert.fail('the playground was not built');
    browser = await chromium.launch({ executablePath: findTool('chromium'), args: CHROMIUM_FLAGS });
  });

  after(() => {
    server?.kill();
    return browser?.close();
  });

  test("its files, without clang's, are under 700 KB gzipped", (context) => {
    const site = join(root, 'playground/dist');
    const files = ['index.html', ...readdirSync(join(site, 'assets')).map((name) => join('assets', name))];
    const bytes = files.reduce((sum, file) => sum + gzipSync(readFileSync(join(site, file))).length, 0);
    context.diagnostic(`${bytes} bytes, gzipped`);
    assert.deepEqual(readdirSync(site), ['assets', 'clang', 'index.html']);
    assert.ok(bytes < 700_000, `${bytes}`);
  });

  describe('in Chromium', () => {
    let user: Playground;
    const current = () => user;
    const clangRequests = [];

    before(async () => {
      user = await newcomer();
      user.page.context().on('request', (request) => {
        if (!request.url().startsWith(url) && !request.url().startsWith('blob:')) user.errors.push(request.url());
        if (request.url().includes('/clang/')) clangRequests.push(request.url());
      });
      await user.visit();
    });

    beforeEach(async () => {
      await user.page.selectOption('#target', 'opencl');
      await user.page.locator('#view-run').dispatchEvent('click');
      await user.pick('a × x + y');
    });

    afterEach(() => assert.deepEqual(user.errors.splice(0), []));
    after(() => user?.page.context().close());

    runningTests(current);
    viewTests(current);
    keepingTests(current, newcomer);
    sourceTests(current, clangRequests);
  });

  surroundingTests(newcomer);
  describe('in Firefox', needs('firefox-esr'), () => firefoxTests(() => url));
});
