// IR for NVIDIA's `nvptx64`, as CUDA C++, Zig and Rust emit it, made into IR for SPIR.

import { addressedGlobals } from '../../analysis/uses.ts';
import { metadataNode } from '../../ir/annotation.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { CallingConvention } from '../../ir/opcode.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { entryPointsOf, nvvmAnnotations } from '../dialect.ts';
import { mapAddressSpaces } from './address-spaces.ts';
import { warnOfGridBarriers } from './grid-barriers.ts';
import { lowerInlinePtx } from './ptx/assembly.ts';

export { nvptxLowering } from './intrinsics.ts';

function attachNumbers({ constants }: Module, fn: IrFunction, kind: string, numbers: readonly number[]): void {
  fn.metadata = new Map(fn.metadata).set(kind, metadataNode(numbers.map((number) => constants.i32(number))));
}

function markKernels(module: Module): void {
  const annotations = nvvmAnnotations(module);
  const kernels = new Set(entryPointsOf(module));
  for (const fn of module.functions) {
    const pairs = annotations.get(fn);
    const isKernel = kernels.has(fn);
    fn.callingConvention = isKernel ? CallingConvention.SpirKernel : CallingConvention.SpirFunction;
    const stated = String(fn.attributes.get('nvvm.reqntid') ?? '').split(',');
    const sizes = [...'xyz'].map((axis, lane) => pairs?.get(`reqntid${axis}`) ?? Number.parseInt(stated[lane], 10));
    if (isKernel && sizes.some((size) => size > 0)) {
      attachNumbers(
        module,
        fn,
        'reqd_work_group_size',
        sizes.map((size) => size || 1),
      );
    }
  }
}

/** Calls of intrinsics and libdevice are left for `nvptxLowering`. */
export function importNvptx(module: Module, environment: TargetEnvironment): void {
  if (module.assembly.trim())
    module.problems.push({ message: 'module-level PTX assembly cannot be translated to SPIR-V' });
  module.assembly = '';
  markKernels(module);
  // Unoptimized, CUDA declares `threadIdx` and its kin, and Zig defines every constant that it has looked at.
  const addressed = addressedGlobals(module);
  module.variables = module.variables.filter((variable) => addressed.has(variable));
  mapAddressSpaces(module);
  warnOfGridBarriers(module);
  lowerInlinePtx(module, environment);
  module.triple = module.layout.pointerBits() === 32 ? 'spir-unknown-unknown' : 'spir64-unknown-unknown';
}
