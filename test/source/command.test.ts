import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { on } from 'node:events';
import { chmodSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { findTool, needs, root, scratchFolder, volute } from '../support/tools.ts';

/** A kernel that stores VALUE, which a header in another folder defines. */
function project() {
  const cwd = scratchFolder();
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  mkdirSync(join(cwd, 'my include'));
  write('k.cl', '#include "value.h"\nkernel void k(global int *v) { *v = VALUE; }');
  write('my include/value.h', '#define VALUE 1001');
  return { cwd, write, read: (name) => readFileSync(join(cwd, name), 'utf8') };
}

test('--depfile lists the headers that were read', needs('clang-22'), () => {
  const { cwd, read } = project();
  assert.equal(volute(['compile', 'k.cl', '-I', 'my include', '--depfile', 'k.d'], { cwd }).status, 0);
  assert.match(read('k.d'), /^k\.spv: k\.cl \\\n.*my\\ include\/value\.h\n.*^my\\ include\/value\.h:$/ms);
  assert.equal(volute(['compile', 'k.cl', '-I', 'my include', '--depfile', 'k.cl'], { cwd }).status, 2);
});

test('reflect takes -I and -D', needs('clang-22'), () => {
  const { stdout } = volute(['reflect', 'k.cl', '-I', 'my include', '-Dk=renamed'], project());
  assert.match(stdout, /renamed/);
});

test('the cache spares clang, and never gives what is out of date', needs('clang-22'), () => {
  const { cwd, write, read } = project();
  write('runs', '');
  write('clang', `#!/bin/sh\necho >> runs\nexec ${findTool('clang-22')} "$@"`);
  chmodSync(join(cwd, 'clang'), 0o755);
  const cache = join(cwd, 'cache');
  const compile = (VOLUTE_CACHE = cache) => {
    const args = ['compile', 'k.cl', '-I', 'my include', '-S', '--clang', './clang'];
    return [volute(args, { cwd, env: { VOLUTE_CACHE } }).stdout.match(/\b100\d\b/)[0], read('runs').length];
  };
  assert.deepEqual(
    [compile(), compile()],
    [
      ['1001', 1],
      ['1001', 1],
    ],
  );
  write('my include/value.h', '#define VALUE 1002');
  assert.deepEqual(compile(), ['1002', 2], 'a header changes');
  write('value.h', '#define VALUE 1003');
  assert.deepEqual(compile(), ['1003', 3], 'a header appears that is found first');
  for (const name of readdirSync(cache)) writeFileSync(join(cache, name), 'damaged', { flag: 'r+' });
  assert.deepEqual(
    [compile(), compile(), compile('off')],
    [
      ['1003', 4],
      ['1003', 4],
      ['1003', 5],
    ],
  );
});

test('--watch compiles again when a header changes, and goes on after an error', needs('clang-22'), async (context) => {
  const { cwd, write, read } = project();
  const args = ['compile', 'k.cl', '-I', 'my include', '-S', '-o', 'k.spvasm', '--watch'];
  const child = spawn(process.execPath, [join(root, 'dist/cli.cjs'), ...args], { cwd });
  context.after(() => child.kill());
  const chunks = on(child.stderr, 'data', { signal: AbortSignal.timeout(120_000) });
  const saveAndWait = async (text) => {
    if (text) {
      write('saved', text);
      renameSync(join(cwd, 'saved'), join(cwd, 'my include/value.h'));
    }
    let said = '';
    while (!said.includes('waiting for changes')) said += (await chunks.next()).value[0];
    return said;
  };
  assert.match(await saveAndWait(), /wrote k\.spvasm/);
  assert.match(await saveAndWait('#define VALUE )'), /error: expected expression.*k\.spvasm is as it was/s);
  assert.match(read('k.spvasm'), /1001/);
  await saveAndWait('#define VALUE 1002');
  assert.match(read('k.spvasm'), /1002/);
});

test('with only Node on PATH, CUDA runs through the WebAssembly clang and the emulator', () => {
  const { cwd, write } = project();
  mkdirSync(join(cwd, 'bin'));
  symlinkSync(process.execPath, join(cwd, 'bin/node'));
  write(
    'k.cu',
    '#define HEADER "value.h"\n#include HEADER\n__global__ void k(int *v) { v[threadIdx.x] = VALUE + threadIdx.x; }',
  );
  const env = { PATH: join(cwd, 'bin'), VK_ICD_FILENAMES: '/none', OCL_ICD_VENDORS: '/none' };
  const { stdout, stderr } = volute(['run', 'k.cu', '-I', 'my include', '--global', '2', '--arg', 'i32[2]'], {
    cwd,
    env,
  });
  assert.match(stdout, /= 1001, 1002/, stderr);
});
