// The optimizer for shaders. It runs while buffers are still parameters, and after builtins have become plain code.

import { Addresses } from '../analysis/addresses.ts';
import { optimizerPass, SHARED_OPTIMIZATIONS, shortenDivisions } from '../passes/optimize/optimizer.ts';
import type { Pass } from '../pipeline/pass.ts';
import { mergeAccesses } from './memory/merge-accesses.ts';
import { shareAddresses } from './memory/share-addresses.ts';
import { stageMatrices } from './memory/stage-matrices.ts';
import { stepPointers } from './memory/step-pointers.ts';
import { type Kernel, type ShaderModule, shaderModuleOf } from './shader-module.ts';

/** A bound buffer is an array with one type of element and 32-bit indices, which gains nothing from these. */
function onDeviceAddresses(
  name: string,
  guarantees: string,
  step: (program: ShaderModule, kernel: Kernel) => void,
): Pass {
  return optimizerPass(
    name,
    guarantees,
    (compilation, fn) => {
      const program = shaderModuleOf(compilation);
      const kernel = program.kernelOf(fn);
      if (kernel && !kernel.isShader && program.addressModel === 'device') step(program, kernel);
    },
    ['lower-math'],
  );
}

export const SHADER_OPTIMIZER: readonly Pass[] = [
  onDeviceAddresses('stage-matrices', 'on NVIDIA, a matrix comes from a buffer by way of local memory.', stageMatrices),
  ...SHARED_OPTIMIZATIONS,
  onDeviceAddresses(
    'merge-accesses',
    'neighbouring accesses to a buffer are one where that can be aligned, and otherwise share one address.',
    (program, kernel) => {
      const addresses = new Addresses(kernel.fn, program.module.layout);
      mergeAccesses(program, kernel, addresses);
      shareAddresses(program.module, kernel.fn, addresses);
    },
  ),
  onDeviceAddresses(
    'step-pointers',
    'an address that moves by a constant in a loop is a counter.',
    ({ module }, { fn }) => stepPointers(module, fn),
  ),
  // Last, since its branches part accesses that could be merged.
  shortenDivisions,
];
