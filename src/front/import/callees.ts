// Finds the declarations that are builtins, and replaces their calls.

import type { Builder } from '../../ir/builder.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { CALLS, Opcode } from '../../ir/opcode.ts';
import { type Rewrite, rewriteFunction } from '../../ir/rewrite.ts';
import { type FunctionType, isAggregate } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionStep } from '../../pipeline/pass.ts';
import { demangle, type Signature } from '../builtins/demangle.ts';
import { isClass } from '../builtins/mangled-type.ts';
import { type Builtin, builtinTable, type Form } from '../builtins/table.ts';
import type { BuiltinTypes } from './builtin-types.ts';
import { BuiltinCall, type FormLowering, type Lowering } from './call.ts';
import { lowerEnqueue, lowerKernelQuery, lowerNdRange } from './enqueue.ts';
import { lowerAsyncCopy, lowerBlockAccess, lowerBroadcast } from './groups.ts';
import { lowerImageQuery, lowerImageSize, lowerReadImage, lowerSampler, lowerWriteImage } from './images.ts';
import { Recipe } from './recipe.ts';
import { spirvFriendlyLowering } from './spirv-friendly.ts';
import { lowerAtomic, lowerBarrier, lowerFence, lowerGetFence, lowerLegacyAtomic } from './synchronization.ts';
import {
  lowerAddressCast,
  lowerAnyAll,
  lowerConvert,
  lowerCore,
  lowerDot,
  lowerExtended,
  lowerVectorMemory,
} from './values.ts';
import { lowerWorkItem } from './work-items.ts';

const FORMS: Readonly<Record<Form, FormLowering>> = {
  extended: lowerExtended,
  core: lowerCore,
  workItem: lowerWorkItem,
  anyAll: lowerAnyAll,
  dot: lowerDot,
  convert: lowerConvert,
  vectorMemory: lowerVectorMemory,
  barrier: lowerBarrier,
  fence: lowerFence,
  legacyAtomic: lowerLegacyAtomic,
  atomic: lowerAtomic,
  readImage: lowerReadImage,
  writeImage: lowerWriteImage,
  imageSize: lowerImageSize,
  imageQuery: lowerImageQuery,
  sampler: lowerSampler,
  addressCast: lowerAddressCast,
  getFence: lowerGetFence,
  broadcast: lowerBroadcast,
  asyncCopy: lowerAsyncCopy,
  blockAccess: lowerBlockAccess,
  ndRange: lowerNdRange,
  enqueue: lowerEnqueue,
  kernelQuery: lowerKernelQuery,
};

/** The forms of most calls in real code. Their lowerings see no more of an argument than its type or constant value. */
const REPEATABLE: readonly Form[] = [
  'extended',
  'workItem',
  'dot',
  'readImage',
  'writeImage',
  'sampler',
  'barrier',
  'legacyAtomic',
];
const MOST_RECIPES = 6;

export class Callee {
  readonly signature: Signature;
  readonly lower: Lowering;
  /** For a function of OpenCL C. */
  readonly builtin: Builtin | undefined;
  /** Set if its calls may be lowered from recipes. */
  recipes: Recipe[] | undefined = undefined;
  /** Set once a call has shown that it is one instruction on the same operands, as most math functions are. */
  equivalent: Instruction | undefined = undefined;

  constructor(signature: Signature, lower: Lowering, builtin?: Builtin) {
    this.signature = signature;
    this.lower = lower;
    this.builtin = builtin;
  }
}

export type Callees = Map<IrFunction, Callee>;

/** C++ may overload a name such as `min` or `length` for a class, and define it in another module. */
function takesClass({ functionType }: IrFunction, { parameters }: Signature, { form }: Builtin): boolean {
  if (form !== 'extended' && form !== 'dot' && form !== 'anyAll') return false;
  return parameters.some(isClass) || isAggregate(functionType.result);
}

/** These may be declared `extern "C"`: `printf`, the work-item functions, and what clang calls on its own. */
const UNMANGLED = /^(printf$|get_(global|local|group|num_groups|work_dim)|__)/;

/** So may a barrier, but a program may have a `barrier` of its own, which the signature tells apart. */
function isUnmangledBarrier({ name, functionType: { result, parameters } }: IrFunction): boolean {
  const takesFlags = parameters.length > 0 && parameters.every(({ kind }) => kind === 'int');
  return (
    /^((work_group_|sub_group_)?barrier|(read_|write_)?mem_fence)$/.test(name) && takesFlags && result.kind === 'void'
  );
}

function openClCallee(fn: IrFunction, signature: Signature): Callee | undefined {
  const { name, isMangled } = signature;
  const builtin = isMangled || UNMANGLED.test(name) || isUnmangledBarrier(fn) ? builtinTable().named(name) : undefined;
  if (!builtin || takesClass(fn, signature, builtin)) return undefined;
  // A sampler that is an integer is looked up through its load.
  const takesIntegerSampler = builtin.form === 'readImage' && fn.functionType.parameters[1]?.kind === 'int';
  const callee = new Callee(signature, (call) => FORMS[builtin.form](call, builtin), builtin);
  if (REPEATABLE.includes(builtin.form) && !takesIntegerSampler) callee.recipes = [];
  return callee;
}

/** `frontEnd` knows the names that are particular to the module's front end. */
export function findCallees(
  module: Module,
  frontEnd?: (fn: IrFunction, name: string) => Lowering | undefined,
): Callees {
  const callees: Callees = new Map();
  for (const fn of module.functions) {
    if (!fn.isDeclaration) continue;
    const signature = demangle(fn.name);
    const lower = frontEnd?.(fn, signature.name) ?? spirvFriendlyLowering(signature);
    const callee = lower ? new Callee(signature, lower) : openClCallee(fn, signature);
    if (callee) callees.set(fn, callee);
  }
  return callees;
}

function lowerCall(instruction: Instruction, builder: Builder, known: BuiltinTypes, callee: Callee): Value | null {
  const call = new BuiltinCall(builder, known, instruction, callee.signature);
  const result = callee.lower(call);
  if (call.type.kind === 'void') return null;
  if (result.type !== call.type) call.refuse('its result has the wrong type');
  if (result.kind === 'instruction') result.name ||= instruction.name;
  return call.resultPointer ? builder.store(result, call.resultPointer) : result;
}

function isEquivalent({ op, operands }: Instruction, call: Instruction): boolean {
  const isPlain = call.type.kind !== 'void' && !(call.elementType as FunctionType).variadic;
  const hasArguments =
    operands.length === call.operands.length - 1 && operands.every((value, at) => value === call.operands[at]);
  return op === Opcode.OpenClStd && isPlain && hasArguments;
}

/** Lowers the call, and notes what the next of its kind can use. */
function learnFrom(call: Instruction, builder: Builder, known: BuiltinTypes, callee: Callee): Value | null {
  const { block, module } = builder;
  const { recipes } = callee;
  const first = block.instructions.length;
  const doubts = module.doubts.length;
  const result = lowerCall(call, builder, known, callee);
  if (!recipes || module.doubts.length > doubts || builder.block !== block) return result;
  const made = block.instructions.slice(first);
  const last = made.at(-1);
  if (last?.type !== call.type || (result !== null && result !== last)) return result;
  if (made.length === 1 && isEquivalent(last, call)) callee.equivalent = last.copy(last.type, []);
  else if (recipes.length < MOST_RECIPES && Recipe.isPlain(call)) recipes.push(new Recipe(call, made));
  return result;
}

/** Says whether an earlier call has shown the way. */
function repeat(call: Instruction, builder: Builder, { equivalent, recipes }: Callee): boolean {
  if (equivalent) {
    call.op = equivalent.op;
    call.subop = equivalent.subop;
    call.elementType = equivalent.elementType;
    call.operands.pop();
    return true;
  }
  for (let index = 0; recipes && index < recipes.length; index++) {
    if (!recipes[index].fits(call)) continue;
    recipes[index].follow(call, builder);
    return true;
  }
  return false;
}

/** The declarations stay, since the address of one may be taken. */
export function callLowering(module: Module, known: BuiltinTypes, callees: Callees): FunctionStep {
  const lower: Rewrite = (call, builder) => {
    const called = calledFunction(call);
    const callee = called && callees.get(called);
    return !callee || repeat(call, builder, callee) ? undefined : learnFrom(call, builder, known, callee);
  };
  return (fn) => rewriteFunction(module, fn, lower, CALLS);
}
