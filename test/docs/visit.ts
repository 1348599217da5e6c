// Shows what a page of the manual's own server says in Chromium.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { userEnvironment } from '../support/project.ts';
import { findTool } from '../support/tools.ts';

async function addressFrom(server) {
  let printed = '';
  for await (const line of createInterface(server.stdout)) {
    const [address] = /http:\/\/localhost:\d+/.exec(line) ?? [];
    if (address) return address;
    printed += `${line}\n`;
  }
  throw new Error(`the server printed no address:\n${printed}`);
}

/** Runs `script` until the page that it serves has text in its `output` element, and gives that text. */
export async function visit(cwd, script) {
  const args = ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader'];
  const browser = await chromium.launch({ executablePath: findTool('chromium'), args });
  const env = { ...userEnvironment(cwd), NO_COLOR: '1' };
  // In a process group of its own, so that the server ends with its shell.
  const server = spawn('bash', ['-c', `exec 2>&1\n${script}`], { cwd, env, detached: true });
  try {
    const page = await browser.newPage();
    const failure = new Promise((_, reject) => page.on('pageerror', reject));
    const visiting = page.goto(await addressFrom(server), { timeout: 120_000 });
    return await Promise.race([failure, visiting.then(() => page.textContent('output:not(:empty)'))]);
  } finally {
    if (server.exitCode === null) process.kill(-server.pid);
    await browser.close();
  }
}
