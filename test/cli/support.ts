// What the command line's tests share.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from '../../dist/index.js';
import { example } from '../support/project.ts';
import { root } from '../support/tools.ts';

export const CLI = join(root, 'dist/cli.cjs');
export const SAXPY = readFileSync(example('saxpy.ll'), 'utf8');
export const SAXPY_BINARY = Buffer.from(compile(SAXPY).binary);
export const BROKEN = 'define void @f() {\n  ret i32 %missing\n}\n';

/** Runs a line of bash in which `volute` is the command. */
export function shell(line, cwd) {
  const prelude = `set -o pipefail; volute() { "${process.execPath}" "${CLI}" "$@"; }`;
  return spawnSync('bash', ['-c', `${prelude}; ${line}`], { cwd, encoding: 'utf8' });
}

/** Runs the command on a pseudo-terminal, where both streams come back as `stdout`. */
export function onTerminal(words, cwd, variables = {}) {
  const env = { PATH: process.env.PATH, TERM: 'xterm-256color', ...variables };
  const command = `"${process.execPath}" "${CLI}" ${words}`;
  return spawnSync('script', ['-qec', command, '/dev/null'], { cwd, env, encoding: 'utf8' });
}

export function assertEnds(result, status, message) {
  assert.equal(result.status, status, result.stderr);
  assert.match(result.stderr, message);
  assert.doesNotMatch(result.stderr, /^\s+at .*:\d+/m, 'no stack trace');
}
