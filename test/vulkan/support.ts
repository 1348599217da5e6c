// Compiles for Vulkan, has the validator check the module, and runs it on lavapipe.

import { compile } from '../../src/index.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { runTool } from '../support/tools.ts';

export const ON_VULKAN = needsDriver('vulkan', 'spirv-val', 'clang-22');

export function compileValid(ir, target = 'vulkan1.3') {
  const result = compile(ir, { target });
  runTool('spirv-val', ['--target-env', target, '-'], result.binary);
  return result;
}

export function bitcodeFrom(source, level = 2, flags = []) {
  const args = ['--target=spir64', `-O${level}`, '-cl-std=CL3.0', '-cl-kernel-arg-info', '-w', ...flags];
  return runTool('clang-22', [...args, '-c', '-emit-llvm', '-x', 'cl', '-', '-o', '-'], source);
}

/** Gives the arguments, with typed arrays as plain ones. */
export async function run(ir, args, options = {}) {
  const results = await launch('vulkan', compileValid(ir).binary, args, options);
  return results.map((value) => (ArrayBuffer.isView(value) ? [...value] : value));
}
