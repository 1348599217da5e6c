// Nothing that a user has is lost, and no state of the file system ends in a crash.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { assemble, compile, disassemble } from '../../dist/index.js';
import { folderWith } from '../support/project.ts';
import { needs, scratchFolder } from '../support/tools.ts';
import { assertEnds, CLI, SAXPY, SAXPY_BINARY, shell } from './support.ts';

test('no command writes over its input, under any name', () => {
  const files = { 'a.ll': SAXPY, 'b.spv': SAXPY_BINARY, 'c.spvasm': disassemble(SAXPY_BINARY) };
  const cwd = folderWith(files);
  assertEnds(shell('ln -s a.ll a.spv; ln -s . here', cwd), 0, /^$/);
  for (const line of [
    ...['reflect', 'dis', 'lift', 'link'].map((command) => `${command} b.spv -o here/b.spv`),
    'as c.spvasm -o c.spvasm',
    'dis - -o b.spv < b.spv',
    'compile a.ll',
    'compile a.ll --out-dir here',
  ]) {
    assertEnds(shell(`volute ${line}`, cwd), 2, /the output would replace/);
  }
  for (const [name, data] of Object.entries(files)) assert.deepEqual(readFileSync(join(cwd, name)), Buffer.from(data));
});

test("the bytecode cache is in the user's folder, and damage to it does no harm", () => {
  const [cwd, home] = [folderWith({ 'a.ll': SAXPY }), scratchFolder()];
  const packaged = readdirSync(dirname(CLI));
  const run = (variables) => {
    const env = { ...process.env, VOLUTE_CACHE: '', XDG_CACHE_HOME: home, ...variables };
    const { stdout, status } = spawnSync(process.execPath, [CLI, 'compile', 'a.ll', '-o', '-'], { cwd, env });
    assert.deepEqual([status, stdout], [0, SAXPY_BINARY]);
  };
  run({ VOLUTE_CACHE: 'off' });
  run({ VOLUTE_CACHE: join(cwd, 'a.ll/no-folder') });
  assert.deepEqual(readdirSync(home), []);
  run();
  const [name] = readdirSync(join(home, 'volute'));
  const entry = join(home, 'volute', name);
  writeFileSync(entry, readFileSync(entry).fill(0xa5, 8192, 12288));
  run();
  assert.deepEqual(readdirSync(dirname(CLI)), packaged);
});

test('the cache drops its oldest entries when it is full, and no other file', () => {
  const cwd = folderWith({ 'a.ll': SAXPY, 'cache/old.volute-cache': '', 'cache/notes.txt': '' });
  for (const name of ['old.volute-cache', 'notes.txt']) truncateSync(join(cwd, 'cache', name), 2 ** 29);
  assertEnds(shell('VOLUTE_CACHE=cache volute compile a.ll', cwd), 0, /^$/);
  assert.deepEqual(
    readdirSync(join(cwd, 'cache')).map((name) => name.slice(0, 3)),
    ['cli', 'not'],
  );
});

test('--out-dir goes on past a path that it cannot reach', () => {
  const cwd = folderWith({ 'in/a.ll': SAXPY, 'in/locked/b.ll': SAXPY });
  // Root can read any folder, until it gives that up.
  const asUser = process.getuid() === 0 ? 'setpriv --bounding-set=-dac_override,-dac_read_search' : '';
  const line = `ln -s .. in/up; chmod 0 in/locked; ${asUser} "${process.execPath}" "${CLI}" compile in in/a.ll/x.ll --out-dir out`;
  const result = shell(`${line}; status=$?; chmod 700 in/locked; exit $status`, cwd);
  assertEnds(result, 1, /in\/locked: error: cannot read the folder.*x.ll: error: cannot read the file/s);
  assert.ok(statSync(join(cwd, 'out/a.spv')).size > 0);
});

test('input that never ends is refused', () => {
  assertEnds(shell('volute compile - < /dev/zero'), 1, /^<stdin>: error: .* over the limit/);
});

test('a vast token is refused', () => {
  const token = 'a'.repeat(2 ** 26 + 1);
  const refusal = { name: 'VoluteError', message: /^<input>:1:\d+: error: this is over the limit of 67108864 bytes$/ };
  assert.throws(() => compile(`@"${token}" = global i8 0`), refusal);
  assert.throws(() => assemble(token), refusal);
});

test("a source file's name may start with @", needs('clang-22'), () => {
  const cwd = folderWith({ '@k.cl': 'kernel void right() {}', 'k.cl': '--no-such-flag', '@bad.cl': '\nwrong' });
  assert.match(shell('volute reflect @k.cl', cwd).stdout, /right/);
  assertEnds(shell('volute compile @bad.cl', cwd), 1, /@bad.cl:2:1: error/);
});
