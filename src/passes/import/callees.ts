// Finds the declarations that are builtins, and replaces their calls.
import { demangle, type Signature } from '../../builtins/demangle.ts';
import { isClass } from '../../builtins/mangled-type.ts';
import { type Builtin, builtinTable, type Form } from '../../builtins/table.ts';
import type { Builder } from '../../ir/builder.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { rewriteFunction, someInstruction } from '../../ir/rewrite.ts';
import { isAggregate } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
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
const REPEATABLE: readonly Form[] = ['extended', 'workItem', 'dot', 'readImage', 'writeImage', 'sampler'];
const MOST_RECIPES = 6;

export interface Callee {
  readonly signature: Signature;
  readonly lower: Lowering;
  /** For a function of OpenCL C. */
  readonly builtin?: Builtin;
  /** Set if its calls may be lowered from recipes. */
  readonly recipes?: Recipe[];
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
  const recipes = REPEATABLE.includes(builtin.form) && !takesIntegerSampler ? [] : undefined;
  return { signature, builtin, recipes, lower: (call) => FORMS[builtin.form](call, builtin) };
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
    const callee = lower ? { signature, lower } : openClCallee(fn, signature);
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

function lowerRepeatedCall(call: Instruction, builder: Builder, known: BuiltinTypes, callee: Callee): Value | null {
  const { recipes } = callee;
  if (!recipes) return lowerCall(call, builder, known, callee);
  for (const recipe of recipes) {
    if (!recipe.fits(call)) continue;
    const result = recipe.follow(call, builder);
    result.name = call.name;
    return call.type.kind === 'void' ? null : result;
  }
  const { block, module } = builder;
  const first = block.instructions.length;
  const doubts = module.doubts.length;
  const result = lowerCall(call, builder, known, callee);
  if (recipes.length < MOST_RECIPES && module.doubts.length === doubts && Recipe.isPlain(call)) {
    const made = block.instructions.slice(first);
    if (made.length > 0 && (result === null || result === made.at(-1))) recipes.push(new Recipe(call, made));
  }
  return result;
}

/** The declarations stay, since the address of one may be taken. */
export function lowerCalls(module: Module, fn: IrFunction, known: BuiltinTypes, callees: Callees): void {
  const calleeOf = (instruction: Instruction): Callee | undefined => {
    const called = calledFunction(instruction);
    return called && callees.get(called);
  };
  if (!someInstruction(fn, (instruction) => calleeOf(instruction) !== undefined)) return;
  rewriteFunction(module, fn, (instruction, builder) => {
    const callee = calleeOf(instruction);
    return callee && lowerRepeatedCall(instruction, builder, known, callee);
  });
}
