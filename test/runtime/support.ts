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
export const DRIVERS = ['vulkan', 'intel', 'webgpu', 'emulator'];

export const refusal = (message) => ({ name: 'VoluteError', message });

/** Has `standIn(real, ...args)` answer for a function of a loader, for the length of the test. Gives the calls made. */
export function intercept(context, functions, name, standIn = (real, ...args) => real(...args)) {
  const [real, calls] = [functions[name], []];
  const call = (...args) => calls.push(args) && standIn(real, ...args);
  const value = Object.assign(call, { async: (...args) => args.at(-1)(null, call(...args.slice(0, -1))) });
  Object.defineProperty(functions, name, { value });
  context.after(() => Object.defineProperty(functions, name, { value: real }));
  return calls;
}
