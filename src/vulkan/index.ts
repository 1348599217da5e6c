// The Vulkan back end. Requires a module that has been through the import passes.
import type { IrFunction, Module } from '../ir/module.ts';
import { CallingConvention } from '../ir/opcode.ts';
import { recordProblem } from '../ir/problem.ts';
import { lowerIntrinsics } from '../passes/intrinsics/index.ts';
import { expandConstantExpressions, legalityRules, legalizeModule } from '../passes/legalize/index.ts';
import { promoteAllocas, removeDeadCode, removeUnusedGlobals, simplify } from '../passes/optimize/index.ts';
import type { TargetEnvironment } from '../target/environment.ts';
import { lowerArguments } from './argument-block.ts';
import { lowerBuiltins } from './builtins/lower-builtins.ts';
import { lowerShaderIntrinsics } from './builtins/shader-intrinsics.ts';
import { adaptSynchronization } from './builtins/synchronization.ts';
import { describeArguments } from './describe-arguments.ts';
import { emitProgram } from './emit.ts';
import { inlineIntoKernels } from './inlining.ts';
import { lowerMath } from './library/lower-math.ts';
import { lowerPointers } from './memory/lower-pointers.ts';
import { type Kernel, Program } from './program.ts';
import { localizePrivateVariables, placeProgramVariables } from './program-data.ts';

type Step = (program: Program) => void;

/** A refusal that names no instruction is placed at the function. */
function attempt({ module }: Program, fn: IrFunction, step: () => void): void {
  try {
    step();
  } catch (error) {
    recordProblem(module.problems, error, fn);
  }
}

function eachKernel(step: (program: Program, kernel: Kernel) => void): Step {
  return (program) => {
    for (const kernel of program.kernels) attempt(program, kernel.fn, () => step(program, kernel));
  };
}

function eachFunction(step: (program: Program, fn: IrFunction) => void): Step {
  return (program) => {
    for (const fn of program.module.definitions) attempt(program, fn, () => step(program, fn));
  };
}

const cleanUp = eachFunction(({ module }, fn) => {
  promoteAllocas(module, fn);
  simplify(module, fn);
});

const STEPS: readonly Step[] = [
  ({ module }) => expandConstantExpressions(module),
  ({ module }) => inlineIntoKernels(module),
  localizePrivateVariables,
  cleanUp,
  eachKernel(lowerShaderIntrinsics),
  ({ module, environment }) => lowerIntrinsics(module, environment),
  eachKernel(({ module }, kernel) => {
    kernel.arguments = describeArguments(module, kernel);
  }),
  eachKernel(lowerBuiltins),
  ({ module, environment }) => lowerMath(module, environment),
  ({ module }) => expandConstantExpressions(module),
  placeProgramVariables,
  eachKernel(lowerArguments),
  cleanUp,
  ({ module }) => removeUnusedGlobals(module),
  ({ module, environment }) => legalizeModule(module, legalityRules(environment)),
  eachFunction(lowerPointers),
  eachKernel(adaptSynchronization),
  eachFunction((_, fn) => removeDeadCode(fn)),
];

/** Gives nothing if `module.problems` says why. */
export function compileVulkan(module: Module, environment: TargetEnvironment): Uint8Array | undefined {
  for (const fn of module.functions) {
    if (fn.attributes.get('hlsl.shader') === 'compute') fn.callingConvention = CallingConvention.SpirKernel;
  }
  const program = new Program(module, environment);
  if (program.kernels.length === 0) {
    module.problems.push({ message: 'the module has no kernel or compute shader, and Vulkan has no libraries' });
  } else if (module.layout.pointerBits() !== 64 && !program.kernels[0].isShader) {
    module.problems.push({ message: 'Vulkan addresses are 64 bits wide: make the IR for spir64, spirv64 or nvptx64' });
  }
  for (const step of STEPS) if (module.problems.length === 0) step(program);
  return module.problems.length === 0 ? emitProgram(program) : undefined;
}
