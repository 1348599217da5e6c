// Builtins that compute on values: math, relations, dot products, conversions, and vector loads and stores.

import type { Decoration as IrDecoration } from '../../ir/annotation.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { laneCount, scalarBits, scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Decoration, Op, OpenClStd, PackedVectorFormat } from '../../spirv/enums.generated.ts';
import { type GrammarEntry, OPENCL_STD } from '../../spirv/grammar.ts';
import type { Builtin } from '../builtins/table.ts';
import type { BuiltinCall } from './call.ts';

/** By FPRoundingMode. */
const ROUNDING_SUFFIXES = 'ezpn';

export function roundingModeIn(name: string): number | undefined {
  const suffix = /_rt([ezpn])(?:_|$)/.exec(name)?.[1];
  return suffix === undefined ? undefined : ROUNDING_SUFFIXES.indexOf(suffix);
}

export function decorateConversion(conversion: Value, saturates: boolean, mode: number | undefined): Value {
  if (conversion.kind !== 'instruction' || (!saturates && mode === undefined)) return conversion;
  const decorations: IrDecoration[] = [...(conversion.decorations ?? [])];
  if (saturates) decorations.push({ decoration: Decoration.SaturatedConversion, operands: [] });
  if (mode !== undefined) decorations.push({ decoration: Decoration.FPRoundingMode, operands: [mode] });
  conversion.decorations = decorations;
  return conversion;
}

/** OpenCL C lets a scalar stand for a vector, as in `fmax(v, 0.0f)`; OpenCL.std does not. */
export function splatScalars({ builder, args, type }: BuiltinCall, opcode: OpenClStd): Value[] {
  const takesOffset = opcode >= OpenClStd.vloadn && opcode <= OpenClStd.vstorea_halfn_r;
  if (type.kind !== 'vector' || takesOffset) return args;
  return args.map((arg) => (arg.type.kind === 'int' || arg.type.kind === 'float' ? builder.splat(arg, type) : arg));
}

export function lowerExtended(call: BuiltinCall, builtin: Builtin): Value {
  const opcode = call.opcodeFor(builtin);
  return call.extended(opcode, call.type, splatScalars(call, opcode));
}

export function lowerCore(call: BuiltinCall, builtin: Builtin): Value {
  return call.core(call.opcodeFor(builtin), call.type, [...builtin.constants, ...call.args]);
}

/** They test the sign bits. */
export function lowerAnyAll(call: BuiltinCall, builtin: Builtin): Value {
  const negative = call.builder.compare(Predicate.Slt, call.arg(0, 'int'), 0);
  if (negative.type.kind !== 'vector') return call.fromBool(negative, call.type);
  return call.core(builtin.signed, call.type, [negative]);
}

export function lowerDot(call: BuiltinCall, builtin: Builtin): Value {
  const [left, right] = [call.arg(0, 'number'), call.arg(1, 'number')];
  if (scalarOf(left.type).kind === 'float') {
    if (left.type.kind === 'vector') return call.core(call.opcodeFor(builtin), call.type, [left, right]);
    return call.builder.binary(Opcode.FMul, left, right, call.instruction.flags);
  }
  const signs = /packed_(..)/.exec(builtin.name)?.[1];
  const [leftUnsigned, rightUnsigned] = [0, 1].map((index) => (signs ? signs[index] === 'u' : call.isUnsigned(index)));
  const mixed = builtin.signed === Op.SDot ? Op.SUDot : Op.SUDotAccSat;
  const op = leftUnsigned !== rightUnsigned ? mixed : leftUnsigned ? builtin.unsigned : builtin.signed;
  const factors = leftUnsigned && !rightUnsigned ? [right, left] : [left, right];
  const format = left.type.kind === 'vector' ? [] : [PackedVectorFormat.PackedVectorFormat4x8Bit];
  return call.core(op, call.type, [...factors, ...call.args.slice(2), ...format]);
}

function convertInteger(call: BuiltinCall, toUnsigned: boolean, saturates: boolean): Value {
  const { builder, type } = call;
  const value = call.arg(0);
  const fromUnsigned = call.isUnsigned(0);
  const growth = scalarBits(type) - scalarBits(value.type);
  const alwaysFits = fromUnsigned === toUnsigned ? growth >= 0 : fromUnsigned && growth > 0;
  if (!saturates || alwaysFits) return builder.resize(value, type, !fromUnsigned);
  if (fromUnsigned !== toUnsigned) return call.core(toUnsigned ? Op.SatConvertSToU : Op.SatConvertUToS, type, [value]);
  return decorateConversion(call.core(toUnsigned ? Op.UConvert : Op.SConvert, type, [value]), true, undefined);
}

/** Without saturation or a rounding mode, a conversion is an ordinary cast. */
export function lowerConvert(call: BuiltinCall, { name }: Builtin): Value {
  const value = call.arg(0, 'number');
  const type = call.resultType('number');
  if (laneCount(type) !== laneCount(value.type)) call.refuse('it must keep the number of lanes');
  const [fromFloat, toFloat] = [value.type, type].map((side) => scalarOf(side).kind === 'float');
  const toUnsigned = name.startsWith('convert_u');
  const saturates = name.includes('_sat') && !toFloat;
  const mode = roundingModeIn(name);
  if (!fromFloat && !toFloat) return convertInteger(call, toUnsigned, saturates);
  const convert = (cast: Opcode, op: Op): Value =>
    value.type === type || (mode === undefined && !saturates)
      ? call.builder.cast(cast, value, type)
      : decorateConversion(call.core(op, type, [value]), saturates, mode);
  if (!toFloat) return toUnsigned ? convert(Opcode.FPToUI, Op.ConvertFToU) : convert(Opcode.FPToSI, Op.ConvertFToS);
  if (fromFloat) return convert(scalarBits(type) < scalarBits(value.type) ? Opcode.FPTrunc : Opcode.FPExt, Op.FConvert);
  return call.isUnsigned(0) ? convert(Opcode.UIToFP, Op.ConvertUToF) : convert(Opcode.SIToFP, Op.ConvertSToF);
}

/** `vstorea_half4_rtz` is `vstorea_halfn_r` with a mode, and `vload4` is `vloadn` with a width. */
export function lowerVectorMemory(call: BuiltinCall, { name }: Builtin): Value {
  const [, stem, width] = /^(v[a-z]+(?:_half)?)(\d*)/.exec(name) as RegExpExecArray;
  const isLoad = stem.startsWith('vload');
  const mode = isLoad ? undefined : roundingModeIn(name);
  // A single half is aligned either way.
  const instruction = (width ? `${stem}n` : stem.replace('a_', '_')) + (mode === undefined ? '' : '_r');
  const literals = isLoad && width ? [Number(width)] : mode === undefined ? [] : [mode];
  return call.extended((OPENCL_STD.named(instruction) as GrammarEntry).value, call.type, [...call.args, ...literals]);
}

export function lowerAddressCast(call: BuiltinCall, { signed: op, constants }: Builtin): Value {
  return call.core(op, call.resultType('pointer'), [call.arg(0, 'pointer'), ...constants]);
}
