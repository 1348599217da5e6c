// The optimizer: passes that no back end needs, and that an option turns on or off. See docs/optimizer.md.
import type { IrFunction } from '../../ir/module.ts';
import { type Compilation, isOptimizing, type Pass } from '../../pipeline/pass.ts';
import { hoistInvariants } from './hoist.ts';
import { makeSelects } from './make-selects.ts';
import { reuseValues } from './number-values.ts';
import { promoteAllocas } from './promote.ts';
import { markReadOnlyLoads } from './read-only-loads.ts';
import * as divisions from './shorten-divisions.ts';
import { simplify } from './simplify.ts';
import { unrollLoops } from './unroll.ts';

type Step = (compilation: Compilation, fn: IrFunction) => void;

export function optimizerPass(name: string, guarantees: string, step: Step, requires = ['lower-intrinsics']): Pass {
  return {
    name,
    requires,
    guarantees: `With the optimizer, ${guarantees}`,
    start: (compilation) => (isOptimizing(compilation) ? (fn) => step(compilation, fn) : undefined),
  };
}

/** For a back end that does not need these two of its own accord. */
export const makeValues = optimizerPass(
  'make-values',
  'allocas are promoted and the code is simplified.',
  ({ module }, fn) => {
    promoteAllocas(module, fn);
    simplify(module, fn);
  },
);

/** What is of use on any processor. */
export const SHARED_OPTIMIZATIONS: readonly Pass[] = [
  optimizerPass('make-selects', 'a short branch of unoptimized code is a select.', ({ module }, fn) =>
    makeSelects(module, fn),
  ),
  optimizerPass(
    'unroll-loops',
    'a loop with constant bounds is unrolled, or asks the driver for that, where it pays.',
    ({ module, environment }, fn) => unrollLoops(module, fn, environment.takesLoopHints),
  ),
  // These loads can be reused and moved as arithmetic can.
  optimizerPass('mark-read-only-loads', 'a load from a buffer that nothing writes is `!invariant.load`.', (_, fn) =>
    markReadOnlyLoads(fn),
  ),
  optimizerPass(
    'number-values',
    'nothing is computed or loaded again where its value is at hand.',
    ({ module, environment }, fn) => reuseValues(module, fn, environment.needsUniformBarriers),
  ),
  optimizerPass('hoist-invariants', 'what is the same in every round stands before its loop.', ({ module }, fn) =>
    hoistInvariants(module, fn),
  ),
];

export const shortenDivisions = optimizerPass(
  'shorten-divisions',
  '64-bit integers that fit in a word are divided and converted as words.',
  ({ module }, fn) => divisions.shortenDivisions(module, fn),
);
