// The emulator's back end: from any IR to WebAssembly. It shares with the shader targets only what is pure arithmetic,
// so that it can stand as an oracle for their pointers, control flow, warps and images.
import { IMPORT_PASSES } from '../../front/import/index.ts';
import { wrapCalledKernels } from '../../passes/called-kernels.ts';
import { boundRecursion } from '../../passes/calls/index.ts';
import {
  expandConstantExpressions,
  legalizeTypes,
  removeFreezes,
  resolveAliases,
} from '../../passes/legalize/index.ts';
import { promoteAllocas, removeDeadCode, simplify } from '../../passes/optimize/index.ts';
import { SHARED_OPTIMIZATIONS } from '../../passes/optimize/optimizer.ts';
import { propagateTraps } from '../../passes/traps.ts';
import type { BackEnd, Pass } from '../../pipeline/pass.ts';
import type { CompiledProgram } from './compiled.ts';
import { LEGALITY } from './environment.ts';
import type { SpecValues } from './lower/spec-constants.ts';
import {
  boundWaitingRecursion,
  checkAccesses,
  checkFaults,
  checkSubscripts,
  guardDivisions,
  holdLoads,
  inlineCalls,
  lowerArguments,
  lowerAtomics,
  lowerBuiltins,
  lowerIntrinsics,
  lowerMath,
  lowerPrimitives,
  markUninitialized,
  moveToStack,
  noteConstantMemory,
  prepareLoops,
  releaseLoads,
  removeUnreached,
  specializeConstants,
  trackUninitialized,
} from './passes.ts';
import { ModuleWriter } from './wasm/module.ts';

export function emulatorBackEnd(checks: boolean, specConstants: SpecValues = {}): BackEnd<CompiledProgram> {
  const ifChecked = (...passes: Pass[]): Pass[] => (checks ? passes : []);
  return {
    passes: [
      noteConstantMemory,
      // The emulator has a call stack, but only a kernel can wait.
      ...IMPORT_PASSES.map((pass) => (pass === boundRecursion ? boundWaitingRecursion : pass)),
      specializeConstants(specConstants),
      resolveAliases,
      wrapCalledKernels,
      removeUnreached,
      expandConstantExpressions,
      // Before any simplification, which takes a bug for something that cannot happen.
      ...ifChecked(checkSubscripts, markUninitialized, checkFaults, holdLoads),
      // Once to make callees small, and again for the variables that were passed to them.
      promoteAllocas,
      simplify,
      inlineCalls,
      removeUnreached,
      // With checks, a trap ends the launch.
      ...(checks ? [] : [propagateTraps]),
      promoteAllocas,
      simplify,
      // By now each use of an argument names it, which shows whether its buffer is only read.
      lowerArguments,
      promoteAllocas,
      simplify,
      // The shared lowering would make an atomic on a byte one on its word, which may not be the kernel's to touch.
      lowerAtomics(checks),
      lowerIntrinsics,
      ...SHARED_OPTIMIZATIONS,
      // From here on a wait ends its block, so nothing may join blocks.
      lowerBuiltins,
      moveToStack,
      prepareLoops(checks),
      lowerMath,
      lowerPrimitives,
      ...ifChecked(releaseLoads),
      removeFreezes,
      legalizeTypes(() => LEGALITY),
      guardDivisions,
      ...ifChecked(checkAccesses, trackUninitialized),
      removeDeadCode,
    ],
    addedFunctions: 'first',
    survivesRefusals: false,
    writerNeedsWholeModule: () => true,
    startWriting: ({ module }) => new ModuleWriter(module),
  };
}
