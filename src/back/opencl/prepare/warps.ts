// Lowers CUDA's warps and barriers, and emulates the sub-groups of a kernel that requires a size which the device lacks.

import { CallWalk, withCallers } from '../../../analysis/calls.ts';
import { concernsSubGroup, executionScopeOf, isSubGroupVariable } from '../../../analysis/convergence.ts';
import { addressWrittenBy } from '../../../analysis/spin-loops.ts';
import { metadataInt, metadataOperands } from '../../../ir/annotation.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { GlobalVariable, type IrFunction, type Module } from '../../../ir/module.ts';
import { recordProblem } from '../../../ir/problem.ts';
import { someInstruction } from '../../../ir/rewrite.ts';
import { AddressSpace, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { intrinsicLowering } from '../../../passes/intrinsics/index.ts';
import { Inliner } from '../../../passes/optimize/inline.ts';
import { promoteAllocas } from '../../../passes/optimize/promote.ts';
import { simplify } from '../../../passes/optimize/simplify.ts';
import { type Compilation, modulePass } from '../../../pipeline/pass.ts';
import { convergeBarriers, lowerWarps } from '../../../shader/warps/lower-warps.ts';
import { hasSubGroupsOf, planForOpenCl } from '../../../shader/warps/plan.ts';
import type { TargetEnvironment } from '../../../target/environment.ts';

/** CUDA's limit. OpenCL cannot size a local array by the work-group, so this many work-items get an element. */
const MOST_ITEMS = 1024;

function involvesOthers(instruction: Instruction): boolean {
  return (
    executionScopeOf(instruction) !== undefined ||
    isSubGroupVariable(instruction) ||
    addressWrittenBy(instruction) !== undefined
  );
}

function itemsToProvideFor(fn: IrFunction, { statedLimits }: TargetEnvironment): number {
  const fixed = metadataOperands(fn.metadata.get('reqd_work_group_size')).map((size) => metadataInt(size) ?? 1);
  if (fixed.length > 0) return fixed.reduce((product, size) => product * size);
  return Math.min(MOST_ITEMS, statedLimits.maxComputeWorkgroupInvocations ?? MOST_ITEMS);
}

function lowerKernel(module: Module, environment: TargetEnvironment, fn: IrFunction): void {
  const { types, constants } = module;
  const addLocalArray = (element: Type, length?: number): Value => {
    const items = itemsToProvideFor(fn, environment);
    if (length === undefined) fn.requires = { ...fn.requires, maxWorkGroupItems: items };
    const type = types.array(element, length ?? items);
    const variable = new GlobalVariable(
      `${fn.name}.warps.${module.variables.length}`,
      types.pointer(AddressSpace.Local),
      type,
    );
    variable.linkage = 'internal';
    variable.initializer = constants.undef(type);
    module.variables.push(variable);
    return variable;
  };
  const kernel = { module, environment, fn, addLocalArray };
  if (lacksSubGroups(fn, environment)) lowerWarps(kernel, planForOpenCl(fn, environment));
  if (fn.requires.barriersSkipExited) convergeBarriers(kernel);
}

/** What they did has gone into the kernels. A kernel of another module would not know what they need of it. */
function dropInlinedFunctions(module: Module): void {
  const kernels = module.definitions.filter((fn) => fn.isKernel);
  const called = new Set(new CallWalk().from(kernels).flatMap((group) => group.map(({ fn }) => fn)));
  const users = module.definitions.filter((fn) => !called.has(fn) && someInstruction(fn, concernsSubGroup));
  const dropped = withCallers(module, users);
  module.functions = module.functions.filter((fn) => !dropped.has(fn));
  const message = 'a function with warp operations must be compiled together with the kernels that call it';
  if (kernels.length === 0) for (const global of users) module.problems.push({ message, global });
}

function lacksSubGroups({ requires }: IrFunction, environment: TargetEnvironment): boolean {
  return (
    requires.subGroupSize !== undefined &&
    (requires.warps === true || !hasSubGroupsOf(environment, requires.subGroupSize))
  );
}

function needsLowering(fn: IrFunction, environment: TargetEnvironment): boolean {
  return lacksSubGroups(fn, environment) || fn.requires.barriersSkipExited === true;
}

function kernelsToLower({ module, environment }: Compilation): IrFunction[] {
  return module.definitions.filter((fn) => fn.isKernel && needsLowering(fn, environment));
}

export const inlineGroupFunctions = modulePass({
  name: 'inline-group-functions',
  requires: ['require-warp-size', 'wrap-called-kernels', 'lower-intrinsics'],
  guarantees: 'A kernel whose warps or barriers are to be lowered calls no function that involves other work-items.',
  applies: ({ module, environment }) => module.functions.some((fn) => needsLowering(fn, environment)),
  run(compilation) {
    const { module, environment } = compilation;
    const inliner = new Inliner(module, (fn) => someInstruction(fn, involvesOthers));
    for (const fn of kernelsToLower(compilation)) {
      inliner.inlineInto(fn);
      // Unoptimized code hides in memory what is uniform, and inlining copies arguments with an intrinsic.
      promoteAllocas(module, fn);
      simplify(module, fn);
      intrinsicLowering(module, environment)(fn);
    }
    if (module.functions.some((fn) => lacksSubGroups(fn, environment))) dropInlinedFunctions(module);
  },
});

export const lowerOpenClWarps = modulePass({
  name: 'lower-warps',
  requires: ['inline-group-functions', 'extend-spin-locks'],
  guarantees: 'No warp operation is left, and a kernel requires only a sub-group size that the device has.',
  applies: (compilation) => kernelsToLower(compilation).length > 0,
  run(compilation) {
    const { module, environment } = compilation;
    for (const fn of kernelsToLower(compilation)) {
      try {
        lowerKernel(module, environment, fn);
      } catch (error) {
        recordProblem(module.problems, error, fn);
      }
    }
  },
});
