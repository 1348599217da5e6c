// The Vulkan back end. Requires a module that has been through the import passes.
import { CallWalk } from '../../ir/call-walk.ts';
import type { FunctionStep } from '../../ir/deferral.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { CallingConvention } from '../../ir/opcode.ts';
import { recordProblem } from '../../ir/problem.ts';
import { intrinsicLowering } from '../../passes/intrinsics/index.ts';
import {
  expandAnyExpressionsIn,
  expandConstantExpressions,
  type LegalityRules,
  Legalizer,
  legalityRules,
  withEveryInteger,
} from '../../passes/legalize/index.ts';
import { Inliner, promoteAllocas, removeDeadCode, simplify } from '../../passes/optimize/index.ts';
import { lowerArguments } from '../../shader/abi/argument-block.ts';
import { describeArguments } from '../../shader/abi/describe-arguments.ts';
import { ProgramVariables } from '../../shader/abi/program-data.ts';
import { lowerBuiltins } from '../../shader/builtins/lower-builtins.ts';
import { hasShaderIntrinsics, lowerShaderIntrinsics } from '../../shader/builtins/shader-intrinsics.ts';
import { adaptSynchronization } from '../../shader/builtins/synchronization.ts';
import { mustInline } from '../../shader/inlining.ts';
import { mathLowering } from '../../shader/math/lower-math.ts';
import { doubleEmulation } from '../../shader/math/soft-doubles.ts';
import { bindBuffers } from '../../shader/memory/bind-buffers.ts';
import { lowerPointers } from '../../shader/memory/lower-pointers.ts';
import { splitWideAtomics } from '../../shader/memory/wide-atomics.ts';
import { type Kernel, ShaderModule } from '../../shader/shader-module.ts';
import { lowerShaderWarps } from '../../shader/warps/index.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { VulkanWriter } from './emit.ts';

function cleanUp(module: Module, fn: IrFunction): void {
  promoteAllocas(module, fn);
  simplify(module, fn);
}

function integerLegalization(module: Module, rules: LegalityRules): FunctionStep {
  const legalizer = new Legalizer(module, rules);
  return (fn) => {
    legalizer.removeFreezes(fn);
    legalizer.legalizeTypes(fn);
    removeDeadCode(fn);
  };
}

/** Takes kernels through the passes batch by batch. The functions that they still call are written last. */
class Pipeline {
  private readonly program: ShaderModule;
  private readonly inliner: Inliner;
  private readonly variables: ProgramVariables;
  private readonly legalizer: Legalizer;
  private readonly emulateDoubles: FunctionStep | undefined;
  private readonly writer: VulkanWriter;
  /** Over the calls that are left once operations are lowered, those of the math library among them. */
  private readonly finalCalls = new CallWalk();
  private readonly callees: IrFunction[] = [];
  private readonly lowering: readonly FunctionStep[];
  private readonly writing: readonly FunctionStep[];

  constructor(program: ShaderModule) {
    const { module, environment } = program;
    this.program = program;
    this.inliner = new Inliner(module, mustInline);
    this.variables = new ProgramVariables(program);
    const rules = legalityRules(environment);
    this.legalizer = new Legalizer(module, withEveryInteger(rules));
    this.emulateDoubles = doubleEmulation(module, environment);
    this.writer = new VulkanWriter(program);
    this.lowering = [
      this.ifKernel((_, kernel) => this.variables.localizePrivate(kernel)),
      (fn) => cleanUp(module, fn),
      ...(hasShaderIntrinsics(module) ? [this.ifKernel(lowerShaderIntrinsics)] : []),
      intrinsicLowering(module, environment),
      this.ifKernel(describeArguments),
      this.ifKernel(lowerShaderWarps),
      this.ifKernel(lowerBuiltins),
      mathLowering(module, environment),
      (fn) => expandAnyExpressionsIn(module, fn),
      this.ifKernel((_, kernel) => this.variables.place(kernel)),
      this.ifKernel(splitWideAtomics),
      this.ifKernel(bindBuffers),
      this.ifKernel(lowerArguments),
    ];
    this.writing = [
      (fn) => this.legalizer.legalizeTypes(fn),
      (fn) => lowerPointers(program, fn),
      this.ifKernel(adaptSynchronization),
      removeDeadCode,
      ...(rules.integerWidths.length < 4 ? [integerLegalization(module, rules)] : []),
      (fn) => this.writer.writeFunction(fn),
    ];
  }

  compileBatch(kernels: readonly IrFunction[]): void {
    const { module } = this.program;
    const { problems } = module;
    const prepare: FunctionStep = (fn) => {
      this.emulateDoubles?.(fn);
      cleanUp(module, fn);
    };
    this.run(this.inliner.inlineInto(kernels), this.lowering);
    if (problems.length > 0) return;
    for (const [{ fn }] of this.finalCalls.from(kernels, (fn) => this.run([fn], [prepare]))) {
      this.legalizer.removeFreezes(fn);
      if (!fn.isKernel) this.callees.push(fn);
    }
    if (problems.length === 0) this.run(kernels, this.writing);
  }

  finish(): Uint8Array | undefined {
    const { problems } = this.program.module;
    this.run(this.callees, this.writing);
    this.variables.finish();
    return problems.length === 0 ? this.writer.finish() : undefined;
  }

  /** A refusal ends that function's turn. */
  private run(functions: readonly IrFunction[], steps: readonly FunctionStep[]): void {
    const { problems } = this.program.module;
    for (const fn of functions) {
      const known = problems.length;
      try {
        for (const step of steps) if (problems.length === known) step(fn);
      } catch (error) {
        recordProblem(problems, error, fn);
      }
    }
  }

  private ifKernel(step: (program: ShaderModule, kernel: Kernel) => void): FunctionStep {
    return (fn) => {
      const kernel = this.program.kernelOf(fn);
      if (kernel) step(this.program, kernel);
    };
  }
}

function checkKernels({ module, kernels }: ShaderModule): void {
  if (kernels.length === 0) {
    module.problems.push({ message: 'the module has no kernel or compute shader, and Vulkan has no libraries' });
  }
}

/** Gives nothing if `module.problems` says why. */
export function compileVulkan(module: Module, environment: TargetEnvironment): Uint8Array | undefined {
  for (const fn of module.functions) {
    if (fn.attributes.get('hlsl.shader') === 'compute') fn.callingConvention = CallingConvention.SpirKernel;
  }
  const program = new ShaderModule(module, environment);
  checkKernels(program);
  if (module.problems.length > 0) return undefined;
  expandConstantExpressions(module);
  const pipeline = new Pipeline(program);
  const atHand = program.kernels.map(({ fn }) => fn).filter((fn) => !fn.deferral);
  if (module.problems.length === 0) pipeline.compileBatch(atHand);
  module.deferral?.finish((kernels) => pipeline.compileBatch(kernels));
  return pipeline.finish();
}
