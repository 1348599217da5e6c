// The Vulkan back end. Requires a module that has been through the import passes.
import type { FunctionStep } from '../ir/deferral.ts';
import type { Module } from '../ir/module.ts';
import { CallingConvention } from '../ir/opcode.ts';
import { recordProblem } from '../ir/problem.ts';
import { intrinsicLowering } from '../passes/intrinsics/index.ts';
import {
  expandAnyExpressionsIn,
  expandConstantExpressions,
  legalityRules,
  legalizeModule,
} from '../passes/legalize/index.ts';
import { promoteAllocas, removeDeadCode, removeUnusedGlobals, simplify } from '../passes/optimize/index.ts';
import type { TargetEnvironment } from '../target/environment.ts';
import { lowerArguments } from './argument-block.ts';
import { lowerBuiltins } from './builtins/lower-builtins.ts';
import { hasShaderIntrinsics, lowerShaderIntrinsics } from './builtins/shader-intrinsics.ts';
import { adaptSynchronization } from './builtins/synchronization.ts';
import { describeArguments } from './describe-arguments.ts';
import { ProgramWriter } from './emit.ts';
import { inlineIntoKernels } from './inlining.ts';
import { mathLowering } from './library/lower-math.ts';
import { lowerPointers } from './memory/lower-pointers.ts';
import { type Kernel, Program } from './program.ts';
import { localizePrivateVariables, placeProgramVariables } from './program-data.ts';

/** Takes each function through all the steps while it is in the cache. A refusal ends that function's turn. */
function runSteps({ module }: Program, ...steps: FunctionStep[]): void {
  const { problems } = module;
  for (const fn of module.definitions) {
    const known = problems.length;
    try {
      for (const step of steps) if (problems.length === known) step(fn);
    } catch (error) {
      recordProblem(problems, error, fn);
    }
  }
}

function ifKernel(program: Program, step: (program: Program, kernel: Kernel) => void): FunctionStep {
  return (fn) => {
    const kernel = program.kernelOf(fn);
    if (kernel) step(program, kernel);
  };
}

function cleanUp(module: Module): FunctionStep {
  return (fn) => {
    promoteAllocas(module, fn);
    simplify(module, fn);
  };
}

function lowerOperations(program: Program): void {
  const { module, environment } = program;
  runSteps(
    program,
    cleanUp(module),
    ...(hasShaderIntrinsics(module) ? [ifKernel(program, lowerShaderIntrinsics)] : []),
    intrinsicLowering(module, environment),
    ifKernel(program, describeArguments),
    ifKernel(program, lowerBuiltins),
    mathLowering(module, environment),
    (fn) => expandAnyExpressionsIn(module, fn),
  );
}

const STAGES: readonly ((program: Program) => void)[] = [
  ({ module }) => expandConstantExpressions(module),
  ({ module }) => inlineIntoKernels(module),
  localizePrivateVariables,
  lowerOperations,
  placeProgramVariables,
  (program) => runSteps(program, ifKernel(program, lowerArguments), cleanUp(program.module)),
  ({ module }) => removeUnusedGlobals(module),
  ({ module, environment }) => legalizeModule(module, legalityRules(environment)),
];

function emit(program: Program): Uint8Array | undefined {
  const writer = new ProgramWriter(program);
  runSteps(
    program,
    (fn) => lowerPointers(program, fn),
    ifKernel(program, adaptSynchronization),
    removeDeadCode,
    (fn) => writer.writeFunction(fn),
  );
  return program.module.problems.length === 0 ? writer.finish() : undefined;
}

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
  for (const stage of STAGES) if (module.problems.length === 0) stage(program);
  return module.problems.length === 0 ? emit(program) : undefined;
}
