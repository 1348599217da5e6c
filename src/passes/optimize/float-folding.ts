// Float operations on constants, rounded as IEEE 754 says. NaNs and subnormals are left to the device, since devices
// differ in them. A double holds a float's sum, product or quotient closely enough that rounding twice does no harm.
import type { ConstantTable } from '../../ir/constant.ts';
import { decodeFloat, encodeFloat } from '../../ir/float-bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import type { FloatType, Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';

const LEAST_NORMAL: Partial<Record<FloatType['format'], number>> = {
  half: 2 ** -14,
  float: 2 ** -126,
  double: 2 ** -1022,
};

const OPERATIONS: Partial<Record<Opcode, (left: number, right: number) => number>> = {
  [Opcode.FAdd]: (left, right) => left + right,
  [Opcode.FSub]: (left, right) => left - right,
  [Opcode.FMul]: (left, right) => left * right,
  [Opcode.FDiv]: (left, right) => left / right,
  [Opcode.FNeg]: (value) => -value,
  [Opcode.FPExt]: (value) => value,
  [Opcode.FPTrunc]: (value) => value,
  [Opcode.SIToFP]: (value) => value,
  [Opcode.UIToFP]: (value) => value,
};

/** The two ways in which a kernel can ask for another rounding. */
export function roundsToNearest({ namedMetadata }: Module, { attributes }: IrFunction): boolean {
  return !namedMetadata.has('spirv.ExecutionMode') && !attributes.has('VCFloatControl');
}

function isOrdinary(number: number, { format }: FloatType): boolean {
  return number === 0 || Math.abs(number) >= (LEAST_NORMAL[format] ?? Number.NaN);
}

function hasKnownFormat(type: Type): type is FloatType {
  return type.kind === 'float' && type.format in LEAST_NORMAL;
}

/** NaN unless it is an ordinary constant. */
function numberOf(value: Value, op: Opcode): number {
  if (value.kind === 'int') {
    const whole = op === Opcode.SIToFP ? value.signed : Number(value.value);
    return Number.isSafeInteger(whole) ? whole : Number.NaN;
  }
  const number =
    value.kind === 'float' && hasKnownFormat(value.type) ? decodeFloat(value.type, value.bits) : Number.NaN;
  return isOrdinary(number, value.type as FloatType) ? number : Number.NaN;
}

/** Requires an instruction whose first operand is a scalar constant. */
export function foldFloat(constants: ConstantTable, instruction: Instruction): Value | undefined {
  const { op, subop, type, operands, decorations } = instruction;
  const operation = OPERATIONS[op];
  if (decorations || (!operation && op !== Opcode.FCmp)) return undefined;
  const [left, right = 0] = operands.map((operand) => numberOf(operand, op));
  if (Number.isNaN(left) || Number.isNaN(right)) return undefined;
  // A predicate has one bit each for equal, greater and less.
  if (!operation) return constants.bool((subop & (left === right ? 1 : left > right ? 2 : 4)) !== 0);
  const result = operation(left, right);
  if (!hasKnownFormat(type) || !isOrdinary(result, type)) return undefined;
  return constants.floatFromBits(type, encodeFloat(type, result));
}
