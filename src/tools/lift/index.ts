// SPIR-V back to LLVM IR: any producer's kernels and compute shaders, with builtins as calls.
import { DataLayout, defaultDataLayout } from '../../ir/layout.ts';
import type { GlobalVariable, IrFunction, Module } from '../../ir/module.ts';
import { AddressingModel, Decoration, Op, OpClass } from '../../spirv/enums.generated.ts';
import { instructionOf } from '../../spirv/grammar.ts';
import { readModule } from '../../spirv/reader.ts';
import { refuse } from '../../support/diagnostic.ts';
import { LIMITS } from '../../support/limits.ts';
import { reflect } from '../reflect/index.ts';
import { liftAuxData } from './aux-data.ts';
import { FunctionLifter } from './body.ts';
import { ConstantLifter } from './constants.ts';
import { liftDebugEntries } from './debug/entries.ts';
import { findKernels, liftExecutionModes } from './entry-points.ts';
import { declareFunction, liftSignature, liftVariable, nameGlobals } from './globals.ts';
import { Lifter, type LiftOptions } from './lifter.ts';
import { argumentFinder, describeKernel, describeModule } from './metadata.ts';
import { ShaderOutline } from './shader/index.ts';
import { TypeLifter } from './types.ts';

export type { LiftOptions } from './lifter.ts';

function liftAddressing(lifter: Lifter): void {
  const { spirv, module } = lifter;
  lifter.at = lifter.all(Op.MemoryModel)[0] ?? refuse('the module has no OpMemoryModel', { file: spirv.file });
  const [addressing] = spirv.operands(lifter.at);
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
function liftDeclarations(lifter: Lifter, shader: ShaderOutline | undefined): void {
  const { spirv } = lifter;
  const types = shader?.types ?? new TypeLifter(lifter);
  const constants = new ConstantLifter(lifter);
  for (let index = 0; index < spirv.instructions.length; index++) {
    const at = spirv.instructions[index];
    const op = spirv.opcode(at);
    if (op === Op.Function) break;
    if (op === Op.Name || op === Op.Decorate) continue;
    lifter.at = at;
    const entry = instructionOf(op);
    const isVariable = op === Op.Variable || op === Op.UntypedVariableKHR;
    if (entry.name.startsWith('OpType')) types.lift(at);
    else if (isVariable && shader) shader.liftVariable(at);
    else if (isVariable) liftVariable(lifter, at);
    else if (entry.class === OpClass.ConstantCreation || /^Op(Undef|Poison|Constant)/.test(entry.name))
      constants.lift(at);
  }
}

/** All but the bodies. Gives the functions that the module keeps, by the offset of their OpFunction. */
function liftOutline(lifter: Lifter, shader: ShaderOutline | undefined): Map<number, IrFunction> {
  const { spirv, module } = lifter;
  liftAddressing(lifter);
  const placeholder = module.types.function(module.types.void, []);
  const functions = new Map(lifter.all(Op.Function).map((at) => [at, declareFunction(lifter, at, placeholder)]));
  const kernels = findKernels(lifter);
  liftDeclarations(lifter, shader);
  for (const [at, fn] of functions) {
    liftSignature(lifter, at, fn);
    shader?.addParameters(spirv.resultId(at), fn);
  }
  for (const [entry, kernel] of kernels) if (entry !== kernel) functions.delete(spirv.definition(entry));
  module.functions = [...functions.values()];
  nameGlobals(lifter);
  if (!shader) liftExecutionModes(lifter, kernels);
  const findArguments = argumentFinder(lifter);
  for (const kernel of kernels.values()) {
    shader?.liftExecutionModes(kernel);
    describeKernel(lifter, kernel, shader?.declaredArguments(kernel) ?? findArguments(kernel));
  }
  describeModule(lifter);
  liftDebugEntries(lifter);
  unlistBuiltIns(lifter);
  if (lifter.options.readsAuxData) liftAuxData(lifter);
  return functions;
}

/** Their loads become calls, so the module lists only those that turn out to have another use. */
function unlistBuiltIns({ module, builtIns, values }: Lifter): void {
  const all = new Set([...builtIns.keys()].map((id) => values[id]));
  module.variables = module.variables.filter((variable) => !all.has(variable));
}

function* liftBodies(
  lifter: Lifter,
  functions: ReadonlyMap<number, IrFunction>,
  shader: ShaderOutline | undefined,
): Generator<IrFunction> {
  const starts = lifter.all(Op.Function);
  for (const [index, at] of starts.entries()) {
    const fn = functions.get(at);
    if (!fn) continue;
    const limit = starts[index + 1] ?? lifter.spirv.words.length;
    lifter.located(() =>
      (shader?.bodyOf(fn, starts[0], at) ?? new FunctionLifter(lifter, fn, starts[0], at)).liftBody(limit),
    );
    yield fn;
  }
  for (const id of lifter.usedBuiltIns) lifter.module.variables.push(lifter.values[id] as GlobalVariable);
}

export interface Lifting {
  /** Complete once `bodies` has run out. */
  readonly module: Module;
  /** Lifts one function's body at each step, and may throw VoluteError. */
  readonly bodies: Iterable<IrFunction>;
}

export function startLifting(binary: Uint8Array, file: string, options: LiftOptions = {}): Lifting {
  const lifter = new Lifter(readModule(binary, file), options);
  lifter.module.growthLeft += binary.length * LIMITS.addedInstructionsPerByte;
  checkSpecIds(lifter);
  const shader = lifter.isShader
    ? lifter.located(() => new ShaderOutline(lifter, reflect(binary, { file })))
    : undefined;
  const functions = lifter.located(() => liftOutline(lifter, shader));
  return { module: lifter.module, bodies: liftBodies(lifter, functions, shader) };
}

/** Throws VoluteError. The result is well formed only as far as lifting needs: `verifyModule` checks the rest. */
export function liftModule(binary: Uint8Array, file: string, options: LiftOptions = {}): Module {
  const { module, bodies } = startLifting(binary, file, options);
  Array.from(bodies);
  return module;
}
