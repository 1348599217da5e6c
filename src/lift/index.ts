// SPIR-V back to LLVM IR: any producer's Kernel module, with builtins as calls.
import { DataLayout, defaultDataLayout } from '../ir/layout.ts';
import type { IrFunction, Module } from '../ir/module.ts';
import { unsupported } from '../ir/problem.ts';
import { AddressingModel, Decoration, MemoryModel, Op, OpClass } from '../spirv/enums.generated.ts';
import { instructionOf } from '../spirv/grammar.ts';
import { readModule } from '../spirv/reader.ts';
import { refuse } from '../support/diagnostic.ts';
import { FunctionLifter } from './body.ts';
import { ConstantLifter } from './constants.ts';
import { findKernels, liftExecutionModes } from './entry-points.ts';
import { declareFunction, liftSignature, liftVariable, nameGlobals } from './globals.ts';
import { Lifter, type LiftOptions } from './lifter.ts';
import { describeKernel, describeModule } from './metadata.ts';
import { TypeLifter } from './types.ts';

export type { LiftOptions } from './lifter.ts';

function liftAddressing(lifter: Lifter): void {
  const { spirv, module } = lifter;
  lifter.at = lifter.all(Op.MemoryModel)[0] ?? refuse('the module has no OpMemoryModel', { file: spirv.file });
  const [addressing] = spirv.operands(lifter.at);
  if (addressing !== AddressingModel.Physical32 && addressing !== AddressingModel.Physical64) {
    if (spirv.operands(lifter.at)[1] !== MemoryModel.OpenCL)
      unsupported('only kernels can be lifted, and this module is a shader');
  }
  module.triple = `${addressing === AddressingModel.Physical32 ? 'spir' : 'spir64'}-unknown-unknown`;
  module.layout = new DataLayout(defaultDataLayout(module.triple));
}

function checkSpecIds({ spirv, annotations, options }: Lifter): void {
  if (!options.specConstants?.size) return;
  const known = new Set([...annotations.decorations.keys()].map((id) => annotations.value(id, Decoration.SpecId)));
  for (const id of options.specConstants.keys()) {
    if (!known.has(id)) refuse(`the module has no spec constant with the id ${id}`, { file: spirv.file });
  }
}

/** Types, constants and variables: all that comes before the first function. */
function liftDeclarations(lifter: Lifter): void {
  const { spirv } = lifter;
  const types = new TypeLifter(lifter);
  const constants = new ConstantLifter(lifter);
  for (const at of spirv.instructions) {
    const op = spirv.opcode(at);
    if (op === Op.Function) break;
    lifter.at = at;
    const entry = instructionOf(op);
    if (entry.name.startsWith('OpType')) types.lift(at);
    else if (op === Op.Variable || op === Op.UntypedVariableKHR) liftVariable(lifter, at);
    else if (entry.class === OpClass.ConstantCreation || /^Op(Undef|Poison|Constant)/.test(entry.name))
      constants.lift(at);
  }
}

function liftFunctions(lifter: Lifter): void {
  const { spirv, module } = lifter;
  const starts = lifter.all(Op.Function);
  const each = (step: (at: number, fn: IrFunction, index: number) => void): void => {
    starts.forEach((at, index) => {
      lifter.at = at;
      step(at, lifter.values[spirv.resultId(at)] as IrFunction, index);
    });
  };
  each((at) => declareFunction(lifter, at));
  const kernels = findKernels(lifter);
  liftDeclarations(lifter);
  each((at, fn) => liftSignature(lifter, at, fn));
  const wrappers = new Set([...kernels].flatMap(([entry, kernel]) => (entry === kernel ? [] : lifter.values[entry])));
  module.functions = module.functions.filter((fn) => !wrappers.has(fn));
  nameGlobals(lifter);
  liftExecutionModes(lifter, kernels);
  const strings = lifter.all(Op.String).map((at) => spirv.string(at + 2));
  for (const kernel of kernels.values()) describeKernel(lifter, kernel, strings);
  each((at, fn, index) => {
    if (wrappers.has(fn)) return;
    new FunctionLifter(lifter, fn, starts[0], at).liftBody(starts[index + 1] ?? spirv.words.length);
    lifter.options.onFunction?.(fn, module);
  });
}

/** Their loads have become calls, so most are left without a use. */
function dropUnusedBuiltIns({ module, builtIns, values, usedBuiltIns }: Lifter): void {
  const unused = new Set([...builtIns.keys()].filter((id) => !usedBuiltIns.has(id)).map((id) => values[id]));
  module.variables = module.variables.filter((variable) => !unused.has(variable));
}

/** Throws VoluteError. The result is well formed only as far as lifting needs: `verifyModule` checks the rest. */
export function liftModule(binary: Uint8Array, file: string, options: LiftOptions = {}): Module {
  const lifter = new Lifter(readModule(binary, file), options);
  checkSpecIds(lifter);
  lifter.located(() => {
    liftAddressing(lifter);
    liftFunctions(lifter);
    describeModule(lifter);
  });
  dropUnusedBuiltIns(lifter);
  return lifter.module;
}
