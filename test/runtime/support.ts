// What the runtime's tests share.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { clangArguments } from '../support/corpus.ts';
import { runTool, scratchFolder } from '../support/tools.ts';

export function bitcode(source, standard = 'CL1.2') {
  const options = [`-cl-std=${standard}`, '-cl-kernel-arg-info', '-x', 'cl', '-', '-o', '-'];
  return runTool('clang-22', clangArguments(2, options), source);
}

export function shader(source) {
  const folder = scratchFolder();
  const [input, output] = [join(folder, 'shader.comp'), join(folder, 'shader.spv')];
  writeFileSync(input, `#version 450\n${source}`);
  runTool('glslang', ['-V', input, '-o', output]);
  return readFileSync(output);
}

/** Calls `make` once, when the value is first wanted, so that skipped tests need no tools. */
export function lazy(make) {
  const made = [];
  return () => (made[0] ??= make());
}

/** One for each API. */
export const DRIVERS = ['vulkan', 'intel'];

export const refusal = (message) => ({ name: 'VoluteError', message });
