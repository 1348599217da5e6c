import { Verifier } from '../analysis/verify/index.ts';
import { orderBlocks } from '../ir/cfg.ts';
import type { Module } from '../ir/module.ts';
import type { FunctionStep, Pass } from '../pipeline/pass.ts';

/** Checks the globals at once, and gives the step that checks a function. */
export function verification(module: Module): FunctionStep {
  const verifier = new Verifier(module);
  verifier.verifyGlobals();
  return (fn) => {
    const graph = verifier.verifyFunction(fn);
    if (graph) orderBlocks(fn, graph);
  };
}

/** The first of every list, so that no other pass has to check its input. */
export const verify: Pass = {
  name: 'verify',
  requires: [],
  guarantees: 'The IR is well formed, every block can be reached, and each comes after its dominators.',
  isRepeatable: true,
  seesDeclarations: true,
  isGate: true,
  start: ({ module }) => verification(module),
};
