// Passes that change how a kernel computes, never what. Each requires the form that `orderBlocks` gives, and keeps it.
import type { IrFunction, Module } from '../../ir/module.ts';
import { isOptimizing, type Pass } from '../../pipeline/pass.ts';
import * as deadCode from './dead-code.ts';
import { Inliner, isUnoptimizedHelper } from './inline.ts';
import * as promotion from './promote.ts';
import * as simplification from './simplify.ts';

function optimization(name: string, guarantees: string, run: (module: Module, fn: IrFunction) => void): Pass {
  return {
    name,
    requires: [],
    guarantees,
    isRepeatable: true,
    start:
      ({ module }) =>
      (fn) =>
        run(module, fn),
  };
}

export const promoteAllocas = optimization(
  'promote-allocas',
  'An alloca that is only accessed at constant offsets has become SSA values.',
  promotion.promoteAllocas,
);

export const simplify = optimization(
  'simplify',
  'Known values are folded, known branches taken, and straight runs of blocks joined.',
  simplification.simplify,
);

export const removeDeadCode = optimization(
  'remove-dead-code',
  'Every instruction has an effect, or something with an effect depends on it.',
  (_, fn) => deadCode.removeDeadCode(fn),
);

export function inline(mustInline: (fn: IrFunction) => boolean): Pass {
  return {
    name: 'inline',
    requires: ['wrap-called-kernels', 'resolve-aliases', 'expand-constant-expressions'],
    guarantees: 'The only functions left are kernels, and those that they call and that the target can keep apart.',
    isGate: true,
    start(compilation) {
      const { module } = compilation;
      const inliner = new Inliner(module, mustInline, isOptimizing(compilation) ? isUnoptimizedHelper : undefined);
      // The others stay as they are now for each kernel to copy. One that is still called comes back.
      module.functions = module.functions.filter((fn) => fn.isKernel || fn.isDeclaration);
      return (kernel) => {
        for (const callee of inliner.inlineInto(kernel)) module.functions.push(callee);
      };
    },
  };
}
