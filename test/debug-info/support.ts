import { join } from 'node:path';
import { root, runTool } from '../support/tools.ts';

export const inputPath = (name) => join(root, 'test/debug-info/inputs', name);

const known = new Map();

/** Bitcode with full debug information, or with `-S` among the flags its text. */
export function irOf(name, clang, ...flags) {
  const key = [name, clang, ...flags].join();
  const all = ['--target=spir64', '-g', '-c', '-emit-llvm', '-w', ...flags, inputPath(name), '-o', '-'];
  if (!known.has(key)) known.set(key, runTool(`clang-${clang}`, all));
  return known.get(key);
}
