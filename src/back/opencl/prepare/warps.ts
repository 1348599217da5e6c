// Lowers CUDA's warps, and emulates the sub-groups of a kernel that requires a size which the device lacks.

import { withCallers } from '../../../analysis/calls.ts';
import { executionScopeOf, isSubGroupVariable } from '../../../analysis/convergence.ts';
import { metadataInt, metadataOperands } from '../../../ir/annotation.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { GlobalVariable, type IrFunction, type Module } from '../../../ir/module.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { recordProblem } from '../../../ir/problem.ts';
import { someInstruction } from '../../../ir/rewrite.ts';
import { AddressSpace, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { intrinsicLowering } from '../../../passes/intrinsics/index.ts';
import { Inliner } from '../../../passes/optimize/inline.ts';
import { promoteAllocas } from '../../../passes/optimize/promote.ts';
import { simplify } from '../../../passes/optimize/simplify.ts';
import { modulePass } from '../../../pipeline/pass.ts';
import { lowerWarps } from '../../../shader/warps/lower-warps.ts';
import { hasSubGroupsOf, planForOpenCl } from '../../../shader/warps/plan.ts';
import type { TargetEnvironment } from '../../../target/environment.ts';

/** CUDA's limit. OpenCL cannot size a local array by the work-group, so this many work-items get an element. */
const MOST_ITEMS = 1024;

function involvesOthers(instruction: Instruction): boolean {
  return executionScopeOf(instruction) !== undefined || isSubGroupVariable(instruction);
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
  // Unoptimized code hides in memory what is uniform, and inlining copies arguments with an intrinsic.
  promoteAllocas(module, fn);
  simplify(module, fn);
  intrinsicLowering(module, environment)(fn);
  lowerWarps({ module, environment, fn, addLocalArray }, planForOpenCl(fn, environment));
}

/** A warp operation has no form that a kernel of another module could call. */
function dropWarpFunctions(module: Module): void {
  const users = module.definitions.filter((fn) => !fn.isKernel && someInstruction(fn, ({ op }) => op === Opcode.Warp));
  if (!module.functions.some(({ isKernel }) => isKernel)) {
    const message = 'a function with warp operations must be compiled together with the kernels that call it';
    for (const global of users) module.problems.push({ message, global });
    return;
  }
  const dropped = withCallers(module, users);
  module.functions = module.functions.filter((fn) => fn.isKernel || !dropped.has(fn));
}

function needsLowering({ requires }: IrFunction, environment: TargetEnvironment): boolean {
  return (
    requires.subGroupSize !== undefined &&
    (requires.warps === true || !hasSubGroupsOf(environment, requires.subGroupSize))
  );
}

function lowerKernels(module: Module, environment: TargetEnvironment): void {
  const users = module.functions.filter((fn) => needsLowering(fn, environment));
  const kernels = users.filter((fn) => fn.isKernel && !fn.isDeclaration);
  const inliner = new Inliner(module, (fn) => someInstruction(fn, involvesOthers));
  for (const kernel of kernels) inliner.inlineInto(kernel);
  for (const fn of module.problems.length === 0 ? kernels : []) {
    try {
      lowerKernel(module, environment, fn);
    } catch (error) {
      recordProblem(module.problems, error, fn);
    }
  }
  dropWarpFunctions(module);
}

export const lowerOpenClWarps = modulePass({
  name: 'lower-warps',
  requires: ['require-warp-size', 'wrap-called-kernels', 'lower-intrinsics'],
  guarantees: 'No warp operation is left, and a kernel requires only a sub-group size that the device has.',
  applies: ({ module, environment }) => module.functions.some((fn) => needsLowering(fn, environment)),
  run: ({ module, environment }) => lowerKernels(module, environment),
});
