// Warps and sub-groups of a required size, for the shader targets.
import { concernsSubGroup, makesMatrix } from '../../analysis/convergence.ts';
import { unsupported } from '../../ir/problem.ts';
import { rewriteFunction, someInstruction } from '../../ir/rewrite.ts';
import type { Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { lowerIntelInstruction } from '../builtins/sub-groups.ts';
import { addLocalArray } from '../builtins/work-groups.ts';
import type { Kernel, ShaderModule } from '../shader-module.ts';
import { convergeBarriers, lowerWarps, type WarpKernel } from './lower-warps.ts';
import { planForShader } from './plan.ts';

function warpKernelOf(program: ShaderModule, kernel: Kernel): WarpKernel {
  return {
    module: program.module,
    environment: program.environment,
    fn: kernel.fn,
    addLocalArray: (element: Type, length?: number): Value => addLocalArray(program, kernel, element, length),
  };
}

export function lowerShaderWarps(program: ShaderModule, kernel: Kernel): void {
  const { fn } = kernel;
  if (someInstruction(fn, (instruction) => concernsSubGroup(instruction) || makesMatrix(instruction))) {
    rewriteFunction(program.module, fn, lowerIntelInstruction);
    const plan = planForShader(fn, program.environment);
    if (plan && !plan.deviceSize && someInstruction(fn, makesMatrix)) {
      unsupported("cooperative matrices need the device's own sub-groups, but this kernel's warps must be emulated");
    }
    if (plan) lowerWarps(warpKernelOf(program, kernel), plan);
  } else if (fn.requires.subGroupSize) fn.requires = { ...fn.requires, subGroupSize: undefined };
}

export function convergeShaderBarriers(program: ShaderModule, kernel: Kernel): void {
  const isNeeded = program.environment.needsUniformBarriers || kernel.fn.requires.barriersSkipExited;
  if (isNeeded) convergeBarriers(warpKernelOf(program, kernel));
}
