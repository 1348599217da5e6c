import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { folderWith } from '../support/project.ts';
import { volute } from '../support/tools.ts';
import { assertEnds, BROKEN, CLI, SAXPY, SAXPY_BINARY, shell } from './support.ts';

/** Its text is more than a pipe holds. */
const LARGE = Array.from({ length: 1000 }, (_, index) => `define spir_kernel void @k${index}() { ret void }\n`).join(
  '',
);

function assertUntouched(cwd, names) {
  assert.equal(readFileSync(join(cwd, 'out.spv'), 'utf8'), 'old');
  assert.deepEqual(readdirSync(cwd).sort(), names);
}

test("the default output is the input's name in the current folder", () => {
  const cwd = folderWith({ 'kernels/a.b.ll': SAXPY });
  assertEnds(volute(['compile', 'kernels/a.b.ll'], { cwd }), 0, /^$/);
  assert.deepEqual(readFileSync(join(cwd, 'a.b.spv')), SAXPY_BINARY);
});

test('an output named .wgsl gets WGSL, unless a target is named', () => {
  const cwd = folderWith({ 'a.ll': SAXPY });
  assertEnds(shell('volute compile a.ll -o a.wgsl && volute compile a.ll --target opencl -o b.wgsl', cwd), 0, /^$/);
  assert.match(readFileSync(join(cwd, 'a.wgsl'), 'utf8'), /@compute/);
  assert.deepEqual(readFileSync(join(cwd, 'b.wgsl')), SAXPY_BINARY);
});

test('commands chain through standard streams', () => {
  const cwd = folderWith({ 'a.ll': SAXPY, 'bad.ll': BROKEN });
  const result = shell('cat a.ll | volute compile - | volute dis - | volute as - -o - | volute reflect - --json', cwd);
  assertEnds(result, 0, /^$/);
  assert.equal(JSON.parse(result.stdout).entryPoints[0].name, 'saxpy');
  assertEnds(shell('volute compile - < bad.ll', cwd), 1, /^<stdin>:2:/);
});

test('a failed command leaves the old output', () => {
  const cwd = folderWith({ 'bad.ll': BROKEN, 'out.spv': 'old' });
  for (const command of ['compile', 'as', 'dis', 'lift', 'link', 'reflect', 'mlir', 'llvm-spirv']) {
    assertEnds(volute([command, 'bad.ll', '-o', 'out.spv'], { cwd }), 1, /^bad.ll.*error: /);
    assertUntouched(cwd, ['bad.ll', 'out.spv']);
  }
});

test('a write that fails halfway leaves the old output', () => {
  const cwd = folderWith({ 'large.ll': LARGE, 'out.spv': 'old' });
  assertEnds(shell('ulimit -f 4; volute compile large.ll -o out.spv', cwd), 1, /^out.spv: error: cannot write/);
  assertUntouched(cwd, ['large.ll', 'out.spv']);
});

test('a full disk is reported', { skip: !existsSync('/dev/full') && 'needs /dev/full' }, () => {
  const cwd = folderWith({ 'a.ll': SAXPY });
  assertEnds(shell('volute compile a.ll -o /dev/full', cwd), 1, /^\/dev\/full: error: .*no space left on device\n$/);
  assertEnds(shell('volute compile a.ll -S > /dev/full', cwd), 1, /^<stdout>: error: .*no space left on device\n$/);
});

test('a slow reader gets all of the output, and one that stops early is no failure', () => {
  const cwd = folderWith({ 'large.ll': LARGE });
  const slow = shell('volute compile large.ll -S | { read -r; sleep 0.2; grep -c OpFunctionEnd; }', cwd);
  assert.equal(slow.stdout, '1000\n');
  const early = shell('volute compile large.ll -S | head -1', cwd);
  assertEnds(early, 0, /^$/);
  assert.equal(early.stdout, '; SPIR-V\n');
});

test('an output keeps its mode, and a link to it stays a link', () => {
  const cwd = folderWith({ 'a.ll': SAXPY, 'real.spv': 'old' });
  chmodSync(join(cwd, 'real.spv'), 0o600);
  symlinkSync('real.spv', join(cwd, 'link.spv'));
  assertEnds(volute(['compile', 'a.ll', '-o', 'link.spv'], { cwd }), 0, /^$/);
  assert.ok(lstatSync(join(cwd, 'link.spv')).isSymbolicLink());
  assert.deepEqual(readFileSync(join(cwd, 'real.spv')), SAXPY_BINARY);
  assert.equal(statSync(join(cwd, 'real.spv')).mode & 0o777, 0o600);
});

test('Ctrl-C while compiling leaves the old output', async () => {
  const cwd = folderWith({ 'out.spv': 'old' });
  execFileSync('mkfifo', ['slow.ll'], { cwd });
  const child = spawn(process.execPath, [CLI, 'compile', 'slow.ll', '-o', 'out.spv'], { cwd });
  // Opening a FIFO waits for its reader.
  const input = await open(join(cwd, 'slow.ll'), 'w');
  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [null, 'SIGINT']);
  await input.close();
  assertUntouched(cwd, ['out.spv', 'slow.ll']);
});

test('Ctrl-C while writing leaves a whole output and no temporary file', () => {
  const interruptBeforeRename = `
    const fs = require('node:fs');
    const { renameSync } = fs;
    fs.renameSync = (...args) => { process.kill(process.pid, 'SIGINT'); console.log('sent'); renameSync(...args); };`;
  const cwd = folderWith({ 'a.ll': SAXPY, 'hook.cjs': interruptBeforeRename, 'out.spv': 'old' });
  const env = { NODE_OPTIONS: '--require ./hook.cjs' };
  assert.equal(volute(['compile', 'a.ll', '-o', 'out.spv'], { cwd, env }).stdout, 'sent\n');
  assert.deepEqual(readFileSync(join(cwd, 'out.spv')), SAXPY_BINARY);
  assert.deepEqual(readdirSync(cwd).sort(), ['a.ll', 'hook.cjs', 'out.spv']);
});
