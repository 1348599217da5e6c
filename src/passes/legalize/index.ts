// The passes that leave only what a target can express.
import { modulePass, type Pass } from '../../pipeline/pass.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import * as expressions from './constant-expressions.ts';
import { freezeRemoval } from './freeze.ts';
import { Legalizer } from './legalizer.ts';
import type { LegalityRules } from './rules.ts';

export const resolveAliases = modulePass({
  name: 'resolve-aliases',
  requires: ['import-builtins'],
  guarantees: 'There are no aliases: each use names what the alias stood for.',
  applies: ({ module }) => module.aliases.length > 0,
  run: ({ module }) => expressions.resolveAliases(module),
});

export const expandConstantExpressions: Pass = {
  name: 'expand-constant-expressions',
  requires: ['resolve-aliases'],
  guarantees: 'Function bodies have instructions in place of constant expressions.',
  isRepeatable: true,
  start:
    ({ module }) =>
    (fn) =>
      expressions.expandAnyExpressionsIn(module, fn),
};

export const removeFreezes: Pass = {
  name: 'remove-freezes',
  requires: ['lower-intrinsics', 'lower-warps', 'emulate-doubles'],
  guarantees: 'There is no freeze, and what one took is never undef or poison.',
  start: ({ module }) => freezeRemoval(module),
};

/** legalizer.ts lists what holds afterwards. */
export function legalizeTypes(rulesOf: (environment: TargetEnvironment) => LegalityRules): Pass {
  return {
    name: 'legalize-types',
    requires: ['resolve-aliases', 'match-calls', 'remove-freezes'],
    guarantees: 'Every integer, float and vector is one that the target has, and no boolean is in memory.',
    seesDeclarations: true,
    needsWholeModule({ module, environment }) {
      const rules = rulesOf(environment);
      return rules.typedMemory && new Legalizer(module, rules).changesGlobals();
    },
    start({ module, environment }) {
      const rules = rulesOf(environment);
      const legalizer = new Legalizer(module, rules);
      legalizer.legalizeGlobals();
      // A shader has no declarations in the end, and kernels that wait their turn still call them as they are.
      return (fn) => (rules.typedMemory || !fn.isDeclaration ? legalizer.legalizeTypes(fn) : undefined);
    },
  };
}
