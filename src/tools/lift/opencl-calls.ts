// Core instructions as OpenCL C's builtins, by the rows of the table that importing uses. Each function here gives
// undefined where OpenCL C cannot say what the instruction does.

import { hasBoolResult, isBoolOperand } from '../../front/builtins/booleans.ts';
import type { Builtin, Form } from '../../front/builtins/table.ts';
import { Predicate } from '../../ir/opcode.ts';
import { isBool, laneCount, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import type { FunctionLifter, Handler } from './body.ts';
import { constantAt } from './literal-operands.ts';
import { liftImageAccess } from './opencl-images.ts';
import { liftAtomic, liftBarrier } from './opencl-synchronization.ts';
import { argumentAt, type CallArgument, callMangled, callNamed, openClTypeName, plain } from './signatures.ts';

/** By FPRoundingMode. */
export const ROUNDING_POSTFIXES: readonly string[] = ['_rte', '_rtz', '_rtp', '_rtn'];

export function conversionPostfix({ lifter: { annotations }, id }: FunctionLifter): string {
  const mode = annotations.value(id, Decoration.FPRoundingMode);
  return (annotations.has(id, Decoration.SaturatedConversion) ? '_sat' : '') + (ROUNDING_POSTFIXES[mode ?? -1] ?? '');
}

/** By instruction: whether its operand is unsigned, and whether its result is. */
const CONVERSION_SIGNS: ReadonlyMap<Op, readonly [from: boolean, to: boolean]> = new Map([
  [Op.ConvertFToU, [false, true]],
  [Op.ConvertFToS, [false, false]],
  [Op.ConvertSToF, [false, false]],
  [Op.ConvertUToF, [true, false]],
  [Op.UConvert, [true, true]],
  [Op.SConvert, [false, false]],
  [Op.FConvert, [false, false]],
  [Op.SatConvertSToU, [false, true]],
  [Op.SatConvertUToS, [true, false]],
]);

function liftConversion(step: FunctionLifter, [from, to]: readonly boolean[]): Value | undefined {
  const name = openClTypeName(step.type, to);
  if (!name || !openClTypeName(step.value(0).type, from) || /^b/.test(name)) return undefined;
  const postfix = step.op >= Op.SatConvertSToU ? '_sat' : conversionPostfix(step);
  return callMangled(step, `convert_${name}${postfix}`, step.type, [argumentAt(step, 0, from)]);
}

function argumentsFrom(step: FunctionLifter, from: number, isUnsigned: (index: number) => boolean): CallArgument[] {
  return Array.from({ length: step.count - from }, (_, index) => argumentAt(step, from + index, isUnsigned(index)));
}

/** OpenCL C's predicates give an `int`, or for a vector integers as wide as its lanes. */
export function callBuiltin(step: FunctionLifter, name: string, args: readonly CallArgument[]): Value {
  const { builder, type } = step;
  const { types } = builder;
  const isPredicate = hasBoolResult(step.op) && isBool(scalarOf(type)) && !name.startsWith('is_valid');
  const laneBits = (type.kind === 'vector' && args[0] && scalarBits(args[0].value.type)) || 32;
  const result: Type = isPredicate ? types.shapedLike(type, types.int(laneBits)) : type;
  const values = args.map(({ value }) => value);
  const call = name.startsWith('__') ? callNamed(step, name, result, values) : callMangled(step, name, result, args);
  return isPredicate ? builder.compare(Predicate.Ne, call, 0) : call;
}

/** In these, every integer is unsigned. In the others, those after the value are: ids, masks and sizes. */
const ALL_UNSIGNED = /ballot_|inverse_ballot|enqueue_marker/;
/** In these, the second has the sign of the first. */
const TWO_VALUES = /^intel_sub_group_shuffle_(up|down)|^bitfield_insert|rotate$|^wait_group|^set_user|^capture/;

function liftCore(step: FunctionLifter, row: Builtin): Value | undefined {
  const { builder, op } = step;
  const from = row.constants.length;
  if (!row.constants.every((constant, index) => constantAt(step, index) === constant)) return undefined;
  if (op === Op.GroupNonUniformRotateKHR && row.name.includes('clustered') !== step.count > 3) return undefined;
  if (op === Op.ReadClockKHR && row.name.includes('hilo') !== (step.type.kind === 'vector')) return undefined;
  const pipe = row.name.includes('get_pipe') ? step.value(0).type : undefined;
  if (pipe?.kind === 'target' && row.name.endsWith('_wo') !== (pipe.literals[0] === 1)) return undefined;
  const isUnsigned = (op === row.unsigned && op !== row.signed) || ALL_UNSIGNED.test(row.name);
  const args = argumentsFrom(step, from, (index) => isUnsigned || index > Number(TWO_VALUES.test(row.name)));
  const widened = args.map((argument, index) =>
    isBoolOperand(op, from + index) && isBool(argument.value.type)
      ? plain(builder.resize(argument.value, builder.types.i32))
      : argument,
  );
  if (op === Op.EnqueueMarker) widened[2] = { ...widened[2], qualifiers: 'K' };
  if (op === Op.CaptureEventProfilingInfo) widened[2] = plain(widened[2].value);
  return callBuiltin(step, row.name, widened);
}

function liftAnyAll(step: FunctionLifter, { name }: Builtin): Value | undefined {
  const { builder } = step;
  const lanes = step.value(0);
  if (!isBool(scalarOf(lanes.type))) return undefined;
  return callBuiltin(step, name, [
    plain(builder.resize(lanes, builder.types.shapedLike(lanes.type, builder.types.i8), true)),
  ]);
}

/** Of the integer dot products, OpenCL C has only those of four bytes. */
function liftDot(step: FunctionLifter, { name, unsigned, float }: Builtin): Value | undefined {
  const { type } = step.value(0);
  const isOfBytes = laneCount(type) === 4 && scalarBits(type) === 8 && scalarBits(step.type) === 32;
  if (step.op === float ? laneCount(type) > 4 : !isOfBytes || step.count > (name === 'dot' ? 2 : 3)) return undefined;
  return callBuiltin(
    step,
    name,
    argumentsFrom(step, 0, () => step.op === unsigned),
  );
}

function liftBroadcast(step: FunctionLifter, { name, constants }: Builtin): Value | undefined {
  if (constantAt(step, 0) !== constants[0]) return undefined;
  const ids = step.builder.members(step.value(2)).map((id) => plain(id, true));
  return callBuiltin(step, name, [argumentAt(step, 1), ...ids]);
}

function liftAsyncCopy(step: FunctionLifter, { name, constants }: Builtin): Value | undefined {
  if (constantAt(step, 0) !== constants[0]) return undefined;
  const pointers = [argumentAt(step, 1), argumentAt(step, 2, false, 'K')];
  return callBuiltin(step, name, [...pointers, ...argumentsFrom(step, 3, () => true)]);
}

function liftAddressCast(step: FunctionLifter, { name, constants }: Builtin): Value | undefined {
  return step.word(1) === constants[0] ? callBuiltin(step, name, [argumentAt(step, 0)]) : undefined;
}

function liftGetFence(step: FunctionLifter, { name }: Builtin): Value | undefined {
  return step.type.kind === 'int' ? step.builder.shl(callBuiltin(step, name, [plain(step.value(0))]), 8) : undefined;
}

const BLOCK_SUFFIXES: Readonly<Record<number, string>> = { 8: '_uc', 16: '_us', 32: '', 64: '_ul' };

/** The name has the width and the number of the lanes. */
function liftBlockAccess(step: FunctionLifter, verb: string): Value | undefined {
  const data = verb === 'read' ? step.type : step.value(step.count - 1).type;
  const suffix = scalarOf(data).kind === 'int' ? BLOCK_SUFFIXES[scalarBits(data)] : undefined;
  if (suffix === undefined) return undefined;
  const isImage = step.value(0).type.kind === 'target';
  const args = argumentsFrom(step, 0, (index) => !isImage || index !== 1);
  args[0] = { ...args[0], pointee: scalarOf(data), qualifiers: verb === 'read' ? 'K' : '' };
  return callBuiltin(step, `intel_sub_group_block_${verb}${suffix}${data.kind === 'vector' ? data.length : ''}`, args);
}

function liftBfloat16(step: FunctionLifter): Value {
  const lanes = step.type.kind === 'vector' ? step.type.length : '';
  const isToBits = step.op === Op.ConvertFToBF16INTEL;
  const name = isToBits ? `bfloat16${lanes}_as_ushort${lanes}` : `as_bfloat16${lanes}_float${lanes}`;
  return callBuiltin(step, `intel_convert_${name}`, [argumentAt(step, 0, true)]);
}

/** Those that the table has as families of names. */
const FAMILIES: ReadonlyMap<Op, Handler> = new Map<Op, Handler>([
  [Op.SubgroupBlockReadINTEL, (step) => liftBlockAccess(step, 'read')],
  [Op.SubgroupImageBlockReadINTEL, (step) => liftBlockAccess(step, 'read')],
  [Op.SubgroupBlockWriteINTEL, (step) => liftBlockAccess(step, 'write')],
  [Op.SubgroupImageBlockWriteINTEL, (step) => liftBlockAccess(step, 'write')],
  [Op.ConvertFToBF16INTEL, liftBfloat16],
  [Op.ConvertBF16ToFINTEL, liftBfloat16],
]);

const FORMS: Partial<Record<Form, (step: FunctionLifter, row: Builtin) => Value | undefined>> = {
  core: liftCore,
  anyAll: liftAnyAll,
  dot: liftDot,
  broadcast: liftBroadcast,
  asyncCopy: liftAsyncCopy,
  addressCast: liftAddressCast,
  getFence: liftGetFence,
  barrier: liftBarrier,
  fence: liftBarrier,
  legacyAtomic: liftAtomic,
  atomic: liftAtomic,
};

export function liftAsOpenCl(step: FunctionLifter, op: Op): Value | undefined {
  const signs = CONVERSION_SIGNS.get(op);
  if (signs) return liftConversion(step, signs);
  for (const row of step.lifter.builtinsFor(op)) {
    const value = FORMS[row.form]?.(step, row);
    if (value) return value;
  }
  return FAMILIES.get(op)?.(step) ?? liftImageAccess(step);
}
