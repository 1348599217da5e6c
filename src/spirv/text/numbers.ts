// Literals whose meaning depends on a type: those of OpConstant, OpSpecConstant and OpSwitch.
import { Op } from '../enums.generated.ts';
import type { SpirvModule } from '../module.ts';
import type { Id } from '../words.ts';
import { FLOAT32, type FloatFormat, floatFormat, floatText, parseFloatBits } from './floats.ts';

export interface NumberType {
  readonly width: number;
  readonly signed: boolean;
  /** Missing for an integer, and for a float of no known format, whose bits are then written as an integer. */
  readonly float: FloatFormat | undefined;
}

export const UINT32: NumberType = { width: 32, signed: false, float: undefined };
export const LITERAL_FLOAT: NumberType = { width: 32, signed: false, float: FLOAT32 };

/** From the operands that follow the result id of OpTypeInt or OpTypeFloat. */
export function numberType(op: Op, operands: ArrayLike<number>): NumberType {
  const isFloat = op === Op.TypeFloat;
  const width = operands[0];
  return { width, signed: !isFloat && operands[1] !== 0, float: isFloat ? floatFormat(width, operands[1]) : undefined };
}

export function numberTypeOf(module: SpirvModule, type: Id): NumberType {
  return numberType(module.opcodeOf(type), module.operands(module.definition(type)));
}

/** Signed integers come out signed. */
export function numberAt(words: Uint32Array, position: number, { width, signed }: NumberType): bigint {
  const count = Math.ceil(width / 32);
  let bits = 0n;
  for (let index = count - 1; index >= 0; index--) bits = (bits << 32n) | BigInt(words[position + index]);
  return signed ? BigInt.asIntN(count * 32, bits) : bits;
}

export function numberText(words: Uint32Array, position: number, type: NumberType): string {
  const bits = numberAt(words, position, type);
  if (type.float) return floatText(bits, type.float);
  return type.width > 64 ? `0x${BigInt.asUintN(Math.ceil(type.width / 32) * 32, bits).toString(16)}` : String(bits);
}

/** Hexadecimal gives the bits, so 0xffff is a signed 16-bit -1. A leading zero means octal. */
function parseInteger(text: string, { width, signed }: NumberType): bigint | undefined {
  const [, sign, digits] = /^([+-]?)(0x[\da-f]+|0[0-7]*|[1-9]\d*)$/i.exec(text) ?? [];
  if (digits === undefined || (sign === '-' && !signed)) return undefined;
  const magnitude = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  const value = sign === '-' ? -magnitude : magnitude;
  const fits = (signed && !/^0x/i.test(text) ? BigInt.asIntN : BigInt.asUintN)(width, value) === value;
  if (!fits) return undefined;
  return signed ? BigInt.asIntN(width, value) : value;
}

/** The literal's words, or nothing if the text is not a number of this type. */
export function parseNumber(text: string, type: NumberType): number[] | undefined {
  const bits = type.float ? parseFloatBits(text, type.float) : parseInteger(text, type);
  if (bits === undefined) return undefined;
  const length = Math.ceil(type.width / 32);
  return Array.from({ length }, (_, index) => Number(BigInt.asUintN(32, bits >> BigInt(32 * index))));
}

export function describeNumberType({ width, signed, float }: NumberType): string {
  return `${width}-bit ${float ? 'float' : `${signed ? 'signed' : 'unsigned'} integer`}`;
}
