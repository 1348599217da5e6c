// Which family of front ends made a module, since the same name means different things in each.
import { Fact } from '../ir/facts.ts';
import type { Module } from '../ir/module.ts';
import { unsupported } from '../ir/problem.ts';
import type { Pass } from '../pipeline/pass.ts';

/** `nvptx` is CUDA's, and also Zig's and Rust's. `shader` is LLVM's own flavour, as HLSL gives it. */
export type Dialect = 'opencl' | 'nvptx' | 'hip' | 'shader';

const DIALECT = new Fact<Dialect>('dialect');
const DEVICE_ARCHITECTURES = /^(spir|spir64|spirv(32|64)?(v?1\.\d)?|nvptx|nvptx64|unknown|)$/;

function identify({ triple, variables, functions }: Module): Dialect {
  if (/^nvptx(64)?(-|$)/.test(triple)) return 'nvptx';
  // clang marks each HIP translation unit with this variable.
  if (variables.some(({ name }) => name.startsWith('__hip_cuid_'))) return 'hip';
  const isShader = triple.includes('vulkan') || functions.some(({ attributes }) => attributes.has('hlsl.shader'));
  return isShader ? 'shader' : 'opencl';
}

export function dialectOf(module: Module): Dialect {
  return DIALECT.get(module) ?? identify(module);
}

/** Whether the code is the device half of a C++ program, with generic pointers and a C library. */
export function isOffload(module: Module): boolean {
  return dialectOf(module) === 'nvptx' || dialectOf(module) === 'hip';
}

export const identifyFrontEnd: Pass = {
  name: 'identify-front-end',
  requires: ['verify'],
  guarantees: 'The IR is for a little-endian GPU, and says which family of front ends made it.',
  isGate: true,
  start({ module }): undefined {
    const { triple, layout } = module;
    if (!DEVICE_ARCHITECTURES.test(triple.split('-')[0])) {
      unsupported(`the IR is for '${triple}', not for a GPU that SPIR-V describes; make it with --target=spir64`);
    }
    if (layout.bigEndian) unsupported('the data layout is big-endian, and SPIR-V is little-endian');
    DIALECT.set(module, identify(module));
  },
};
