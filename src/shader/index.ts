// From imported IR to what any shader language can express: no pointers, no arguments, no builtins of OpenCL's.

import { wrapCalledKernels } from '../passes/called-kernels.ts';
import { lowerIntrinsics } from '../passes/intrinsics/index.ts';
import { expandConstantExpressions, legalizeTypes, removeFreezes, resolveAliases } from '../passes/legalize/index.ts';
import { legalityRules, withEveryInteger } from '../passes/legalize/rules.ts';
import { inline, promoteAllocas, removeDeadCode, simplify } from '../passes/optimize/index.ts';
import type { Pass } from '../pipeline/pass.ts';
import { mustInline } from './inlining.ts';
import { splitUnsignedConversions } from './math/unsigned-conversions.ts';
import {
  bindBuffers,
  convergeBarriers,
  describeArguments,
  emulateDoubles,
  findShaderKernels,
  legalizeIntegers,
  localizePrivateVariables,
  lowerArguments,
  lowerBuiltins,
  lowerMath,
  lowerPointers,
  lowerShaderIntrinsics,
  lowerWarps,
  narrowIntegers,
  placeVariables,
  reserveSpecIds,
  splitWideAtomics,
} from './passes.ts';
import { extendSpinLocks } from './warps/spin-locks.ts';

/** The caller brings the optimizer, so that a small bundle can go without it. */
export const shaderPasses = (optimizer: readonly Pass[]): Pass[] => [
  findShaderKernels,
  reserveSpecIds,
  resolveAliases,
  wrapCalledKernels,
  // From here on a variable is named only as an operand, where the inliner and later passes can see it.
  expandConstantExpressions,
  // Only a kernel has arguments, images and local memory, so whatever touches them must be part of one.
  inline(mustInline),
  localizePrivateVariables,
  // Images and resources must be values, not contents of memory, before they can be traced to their bindings.
  promoteAllocas,
  simplify,
  lowerShaderIntrinsics,
  lowerIntrinsics(['llvm.spv.']),
  describeArguments,
  // These three add barriers and work-item ids, which are builtins.
  extendSpinLocks,
  lowerWarps,
  convergeBarriers,
  // Some builtins become math, and any may ask the host for an implicit argument.
  lowerBuiltins,
  lowerMath,
  // Simplifying may have folded a load into an address that is a constant expression.
  expandConstantExpressions,
  ...optimizer,
  placeVariables,
  // These two may still ask for an implicit argument, and need the buffers as parameters.
  splitWideAtomics,
  bindBuffers,
  lowerArguments,
  emulateDoubles,
  // Lowering leaves constants to fold, and copies of arguments that can become values.
  promoteAllocas,
  simplify,
  removeFreezes,
  // Integers wait: lowering pointers decides which narrow accesses and which wide arithmetic are left.
  legalizeTypes((environment) => withEveryInteger(legalityRules(environment))),
  lowerPointers,
  removeDeadCode,
  narrowIntegers,
  legalizeIntegers,
  splitUnsignedConversions,
];
