import { extname, join } from 'node:path';
import { cudaArguments } from '../../src/front/cuda/clang-arguments.ts';
import { compile, disassemble } from '../../src/index.ts';
import { root, runTool } from '../support/tools.ts';

const LANGUAGES = {
  '.cl': ['-x', 'cl', '-cl-std=CL3.0', '--target=spir64'],
  '.clcpp': ['-x', 'clcpp', '-cl-std=CLC++2021', '--target=spir64'],
  '.hip': ['-x', 'hip', '--offload=spirv64', '--offload-device-only', '-nogpulib', '-nogpuinc'],
  '.cu': cudaArguments({ headers: join(root, 'include') }),
};

/** The name's extension gives the language. */
export function irOf(source, name = 'kernel.cl', flags = []) {
  const language = LANGUAGES[extname(name)];
  if (!language) return source;
  return runTool('clang-22', [...language, '-O2', '-w', ...flags, '-c', '-emit-llvm', '-o', '-', '-'], source);
}

/** The module as text with single spaces and named constants, once `spirv-val` has passed it. */
export function validAssembly(ir, target, environment, extensions = []) {
  const { binary } = compile(ir, { target, extensions });
  runTool('spirv-val', ['--target-env', environment, '-'], binary);
  return disassemble(binary).replace(/ +/g, ' ');
}
