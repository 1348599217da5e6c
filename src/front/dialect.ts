// Which family of front ends made a module, since the same name means different things in each.

import { type Metadata, metadataInt } from '../ir/annotation.ts';
import { Fact } from '../ir/facts.ts';
import type { IrFunction, Module } from '../ir/module.ts';
import { CallingConvention } from '../ir/opcode.ts';
import { unsupported } from '../ir/problem.ts';
import type { Pass } from '../pipeline/pass.ts';

/** `nvptx` is CUDA's, and also Zig's and Rust's. `shader` is LLVM's own flavour, as HLSL gives it. */
export type Dialect = 'opencl' | 'nvptx' | 'hip' | 'shader';

const DIALECT = new Fact<Dialect>('dialect');
const DEVICE_ARCHITECTURES = /^(spir|spir64|spirv(32|64)?(v?1\.\d)?|nvptx|nvptx64|unknown|)$/;

/** clang marks each HIP translation unit with a variable whose name starts so. */
export const HIP_MARK = '__hip_cuid_';

function isNvidias({ name, callingConvention }: IrFunction): boolean {
  return callingConvention === CallingConvention.PtxKernel || /^(llvm\.nvvm\.|__nv_)/.test(name);
}

function identify({ triple, variables, functions, namedMetadata }: Module): Dialect {
  if (/^nvptx(64)?(-|$)/.test(triple)) return 'nvptx';
  // Triton writes no triple.
  if (triple === '' && (namedMetadata.has('nvvm.annotations') || functions.some(isNvidias))) return 'nvptx';
  if (variables.some(({ name }) => name.startsWith(HIP_MARK))) return 'hip';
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

/** Each node of `!nvvm.annotations` is a function and then pairs of a key and a number. */
export function nvvmAnnotations(module: Module): Map<Metadata, Map<Metadata, number | undefined>> {
  const annotations = new Map<Metadata, Map<Metadata, number | undefined>>();
  for (const { operands } of module.namedMetadata.get('nvvm.annotations') ?? []) {
    const pairs = annotations.get(operands[0]) ?? new Map();
    for (let index = 1; index < operands.length; index += 2)
      pairs.set(operands[index], metadataInt(operands[index + 1]));
    annotations.set(operands[0], pairs);
  }
  return annotations;
}

/** The kernels and compute shaders, in whichever way their front end marks them. */
export function entryPointsOf(module: Module): IrFunction[] {
  const annotations = nvvmAnnotations(module);
  return module.functions.filter(
    (fn) =>
      fn.isKernel ||
      fn.callingConvention === CallingConvention.PtxKernel ||
      annotations.get(fn)?.get('kernel') === 1 ||
      fn.attributes.has('hlsl.shader'),
  );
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
