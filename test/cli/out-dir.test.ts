import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { folderWith } from '../support/project.ts';
import { needs, volute } from '../support/tools.ts';
import { assertEnds, BROKEN, CLI, onTerminal, SAXPY, SAXPY_BINARY } from './support.ts';

const outputs = (cwd) => readdirSync(join(cwd, 'out'), { recursive: true }).sort();

test("a folder's files keep their places, and other files are passed over", () => {
  const cwd = folderWith({ 'in/a.ll': SAXPY, 'in/deep/B.LL': SAXPY, 'in/notes.txt': 'no kernel', 'c.ll': SAXPY });
  const result = volute(['compile', 'in', 'c.ll', '--out-dir', 'out', '-j', '2'], { cwd });
  assertEnds(result, 0, /^3 compiled, 0 failed, in [\d.]+ s\n$/);
  assert.deepEqual(outputs(cwd), ['a.spv', 'c.spv', 'deep', 'deep/B.spv']);
  for (const name of ['a.spv', 'c.spv', 'deep/B.spv'])
    assert.deepEqual(readFileSync(join(cwd, 'out', name)), SAXPY_BINARY);
});

test('failing files are reported, keep their old outputs, and stop nothing', () => {
  const cwd = folderWith({ 'bad.ll': BROKEN, 'good.ll': SAXPY, 'out/bad.spvasm': 'old' });
  const words = 'compile bad.ll none.ll good.ll --out-dir out -j 1 -S --target vulkan1.3';
  const result = volute(words.split(' '), { cwd });
  assertEnds(result, 1, /\n1 compiled, 2 failed, in/);
  assert.match(result.stderr, /^bad.ll:2:\d+: error/m);
  assert.match(result.stderr, /^none.ll: error: cannot read/m);
  assert.deepEqual(outputs(cwd), ['bad.spvasm', 'good.spvasm']);
  assert.equal(readFileSync(join(cwd, 'out/bad.spvasm'), 'utf8'), 'old');
  assert.match(readFileSync(join(cwd, 'out/good.spvasm'), 'utf8'), /OpEntryPoint GLCompute/);
});

test('inputs that would overwrite one another, or none at all, are wrong usage', () => {
  const cwd = folderWith({ 'x/a.ll': SAXPY, 'y/a.ll': SAXPY, 'z/a.spv': SAXPY_BINARY });
  assertEnds(volute(['compile', 'x', 'y', '--out-dir', 'out'], { cwd }), 2, /would both be written to out\/a.spv/);
  assertEnds(volute(['compile', 'z/a.spv', '--out-dir', 'z'], { cwd }), 2, /would replace z\/a.spv/);
  assertEnds(volute(['compile', 'z', '--out-dir', 'out'], { cwd }), 2, /no files to compile/);
  assert.deepEqual(readdirSync(cwd).sort(), ['x', 'y', 'z']);
});

test('a terminal shows progress, which the summary replaces', needs('script'), () => {
  const { status, stdout } = onTerminal('compile . --out-dir out', folderWith({ 'a.ll': SAXPY, 'b.ll': SAXPY }));
  assert.equal(status, 0);
  const frames = stdout.split('\r\x1b[K');
  assert.ok(frames.includes('compiling 1/2'), stdout);
  assert.match(frames.at(-1), /^2 compiled, 0 failed/);
});

test('Ctrl-C starts no more files, and sums up', async () => {
  const rest = Array.from({ length: 200 }, (_, index) => [`in/${index}.ll`, SAXPY]);
  const cwd = folderWith(Object.fromEntries(rest));
  execFileSync('mkfifo', ['slow.ll'], { cwd });
  const child = spawn(process.execPath, [CLI, 'compile', 'slow.ll', 'in', '--out-dir', 'out', '-j', '1'], { cwd });
  const input = await open(join(cwd, 'slow.ll'), 'w');
  child.kill('SIGINT');
  await setTimeout(100);
  await input.writeFile(SAXPY);
  await input.close();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  assertEnds({ status, stderr }, 130, /^\d+ compiled, 0 failed, \d+ not started, in/);
  assert.equal(outputs(cwd).length, Number.parseInt(stderr, 10));
  for (const name of outputs(cwd)) assert.deepEqual(readFileSync(join(cwd, 'out', name)), SAXPY_BINARY);
});
