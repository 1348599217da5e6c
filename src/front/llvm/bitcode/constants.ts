// A block of constants. One may use another that comes later, so those with operands are built after the block.

import { type Constant, type ExpressionDetails, isConstant } from '../../../ir/constant.ts';
import { Opcode, Predicate } from '../../../ir/opcode.ts';
import { isPackable, packedElements } from '../../../ir/packed-array.ts';
import { unsupported } from '../../../ir/problem.ts';
import { type FloatType, type IntType, memberCount, memberType, scalarOf, type Type } from '../../../ir/type.ts';
import { resultType } from '../../../ir/typing.ts';
import type { InlineAsm, Value } from '../../../ir/value.ts';
import { listOf } from '../../../support/arrays.ts';
import { LIMITS } from '../../../support/limits.ts';
import { BLOCK_ADDRESS, castOfBytes, constantExpression, shuffleMask } from '../normalize.ts';
import { printType } from '../print/types.ts';
import { skipRange } from './attributes.ts';
import { binaryOpcode, castOpcode, checkedPredicate, decodeFlags } from './codes.ts';
import type { Extent, Reader } from './reader.ts';

export enum ConstantCode {
  SetType = 1,
  Null = 2,
  Undef = 3,
  Integer = 4,
  WideInteger = 5,
  Float = 6,
  Aggregate = 7,
  String = 8,
  TerminatedString = 9,
  Binary = 10,
  Cast = 11,
  PlainAddress = 12,
  Select = 13,
  ExtractElement = 14,
  InsertElement = 15,
  Shuffle = 16,
  Compare = 17,
  ResizingShuffle = 19,
  InBoundsAddress = 20,
  BlockAddress = 21,
  Data = 22,
  AddressWithRangeIndex = 24,
  Unary = 25,
  Poison = 26,
  LocalEquivalent = 27,
  NoCfi = 29,
  InlineAsm = 30,
  AddressWithRange = 31,
  Address = 32,
}

/** A constant that waits for its operands. */
interface Recipe {
  readonly kind: 'recipe';
  readonly type: Type;
  /** Value numbers. */
  readonly operands: readonly number[];
  readonly build: (operands: Constant[]) => Constant;
}

function wrongType(type: Type): never {
  return unsupported(`a constant does not fit its type ${printType(type)}`);
}

/** The sign is in the lowest bit, and "minus zero" is the least value. */
function signedWide(reader: Reader): bigint {
  const encoded = reader.wide();
  return encoded & 1n ? -(encoded >> 1n) || 1n << 63n : encoded >> 1n;
}

function readInteger(reader: Reader, type: IntType, isWide: boolean): Constant {
  const { constants } = reader;
  if (isWide) {
    let value = 0n;
    for (let shift = 0n; reader.remaining > 0 && shift < type.bits; shift += 64n) {
      value |= BigInt.asUintN(64, signedWide(reader)) << shift;
    }
    return constants.int(type, value);
  }
  if (reader.stream.high[0] !== 0 || reader.stream.low[0] === 1) return constants.int(type, signedWide(reader));
  const encoded = reader.next();
  return constants.int(type, encoded & 1 ? -(encoded >>> 1) : encoded >>> 1);
}

function readFloat(reader: Reader, type: FloatType): Constant {
  if (type.bits === 32) return reader.constants.f32FromBits(reader.next());
  let bits = reader.wide();
  if (type.bits === 80) bits = (bits << 16n) | reader.wide();
  else if (type.bits === 128) bits |= reader.wide() << 64n;
  return reader.constants.floatFromBits(type, BigInt.asUintN(type.bits, bits));
}

/** A number of a vector type is in every lane. */
function readNumber(reader: Reader, type: Type, code: ConstantCode): Constant {
  const scalar = scalarOf(type);
  let lane: Constant;
  if (scalar.kind === 'float' && code === ConstantCode.Float) lane = readFloat(reader, scalar);
  else if (scalar.kind === 'int' && code !== ConstantCode.Float)
    lane = readInteger(reader, scalar, code === ConstantCode.WideInteger);
  else return wrongType(type);
  return scalar === type ? lane : reader.constants.splat(type, lane);
}

function readData(reader: Reader, type: Type, isTerminated: boolean): Constant {
  const { constants, stream } = reader;
  if ((type.kind !== 'array' && type.kind !== 'vector') || type.length !== stream.length + Number(isTerminated)) {
    return wrongType(type);
  }
  const { element } = type;
  if (element.kind !== 'int' && element.kind !== 'float') return wrongType(type);
  if (isPackable(type)) {
    const bits = packedElements(type);
    for (let index = 0; reader.remaining > 0; index++) bits[index] = element.bits > 32 ? reader.wide() : reader.next();
    return constants.packed(type, bits);
  }
  const elements = listOf<Constant>();
  while (reader.remaining > 0) {
    if (element.kind === 'float') elements.push(readFloat(reader, element));
    else elements.push(constants.int(element, element.bits > 32 ? reader.wide() : reader.next()));
  }
  if (isTerminated) elements.push(constants.zero(element));
  return constants.composite(type, elements);
}

function readInlineAsm(reader: Reader, type: Type): InlineAsm {
  const functionType = reader.type();
  if (functionType.kind !== 'function') return wrongType(functionType);
  const hasSideEffects = (reader.next() & 1) !== 0;
  const text = reader.text(reader.next());
  return { kind: 'asm', type, functionType, text, constraints: reader.text(reader.next()), hasSideEffects };
}

function compositeOf(reader: Reader, type: Type, elements: Constant[]): Constant {
  if (elements.length === 0 || elements.length !== memberCount(type)) wrongType(type);
  for (let index = 0; index < elements.length; index++) {
    if (elements[index].type !== memberType(type, index)) wrongType(type);
  }
  return reader.constants.composite(type, elements);
}

function aggregate(reader: Reader, type: Type): Recipe {
  const operands = reader.list(() => reader.next());
  return { kind: 'recipe', type, operands, build: (elements) => compositeOf(reader, type, elements) };
}

function expression(
  reader: Reader,
  type: Type,
  op: Opcode,
  numbers: number[],
  details: ExpressionDetails = {},
): Recipe {
  const { types, constants } = reader;
  const build = (operands: Constant[]): Constant => {
    const indices = op === Opcode.ShuffleVector ? shuffleMask(constants, operands.pop() as Constant) : [];
    return constants.expression(op, resultType(types, op, operands, indices), operands, { ...details, indices });
  };
  return { kind: 'recipe', type, operands: numbers, build };
}

/** A value's number, after that of its type. */
function typedOperand(reader: Reader): number {
  reader.skip(1);
  return reader.next();
}

function cast(reader: Reader, type: Type): Recipe {
  const op = castOpcode(reader.next());
  const build = (operands: Constant[]): Constant => {
    const actual = reader.hasByteTypes ? castOfBytes(op, operands[0].type, type) : op;
    return constantExpression(reader.constants, actual, type, operands, {});
  };
  return { kind: 'recipe', type, operands: [typedOperand(reader)], build };
}

function address(reader: Reader, type: Type, code: ConstantCode): Recipe {
  const elementType = reader.type();
  const hasFlags = code !== ConstantCode.PlainAddress && code !== ConstantCode.InBoundsAddress;
  const flags = decodeFlags(
    Opcode.GetElementPtr,
    hasFlags ? reader.next() : Number(code === ConstantCode.InBoundsAddress),
  );
  if (code === ConstantCode.AddressWithRange) skipRange(reader, reader.next());
  const operands = [typedOperand(reader), ...reader.list(() => typedOperand(reader))];
  return expression(reader, type, Opcode.GetElementPtr, operands, { elementType, flags });
}

function readExpression(reader: Reader, type: Type, code: ConstantCode): Recipe {
  const next = (): number => reader.next();
  switch (code) {
    case ConstantCode.Cast:
      return cast(reader, type);
    case ConstantCode.Binary: {
      const op = binaryOpcode(next(), type);
      return expression(reader, type, op, [next(), next()], { flags: decodeFlags(op, reader.optional()) });
    }
    case ConstantCode.Unary:
      return expression(reader, type, Opcode.FNeg, [typedOperand(reader)]);
    case ConstantCode.Select:
      return expression(reader, type, Opcode.Select, [next(), next(), next()]);
    case ConstantCode.ExtractElement:
      return expression(reader, type, Opcode.ExtractElement, [typedOperand(reader), typedOperand(reader)]);
    case ConstantCode.InsertElement:
      return expression(reader, type, Opcode.InsertElement, [next(), next(), typedOperand(reader)]);
    case ConstantCode.Shuffle:
    case ConstantCode.ResizingShuffle:
      reader.skip(Number(code === ConstantCode.ResizingShuffle));
      return expression(reader, type, Opcode.ShuffleVector, [next(), next(), next()]);
    case ConstantCode.Compare: {
      const operands = [typedOperand(reader), next()];
      const subop = checkedPredicate(next());
      return expression(reader, type, subop >= Predicate.Eq ? Opcode.ICmp : Opcode.FCmp, operands, { subop });
    }
    case ConstantCode.PlainAddress:
    case ConstantCode.InBoundsAddress:
    case ConstantCode.AddressWithRangeIndex:
    case ConstantCode.AddressWithRange:
    case ConstantCode.Address:
      return address(reader, type, code);
    case ConstantCode.LocalEquivalent:
    case ConstantCode.NoCfi:
      return { kind: 'recipe', type, operands: [typedOperand(reader)], build: ([global]) => global };
    default:
      return unsupported(code === ConstantCode.BlockAddress ? BLOCK_ADDRESS : `unknown kind of constant ${code}`);
  }
}

function readConstant(reader: Reader, type: Type, code: ConstantCode): Value | Recipe {
  switch (code) {
    case ConstantCode.Null:
      return reader.constants.zero(type);
    case ConstantCode.Undef:
      return reader.constants.undef(type);
    case ConstantCode.Poison:
      return reader.constants.poison(type);
    case ConstantCode.Integer:
    case ConstantCode.WideInteger:
    case ConstantCode.Float:
      return readNumber(reader, type, code);
    case ConstantCode.String:
    case ConstantCode.TerminatedString:
    case ConstantCode.Data:
      return readData(reader, type, code === ConstantCode.TerminatedString);
    case ConstantCode.Aggregate:
      return aggregate(reader, type);
    case ConstantCode.InlineAsm:
      return readInlineAsm(reader, type);
    default:
      return readExpression(reader, type, code);
  }
}

/** Shared operands let a few bytes describe a vast tree, so the depth and the full size of each are bounded. */
function extentOf({ constantExtents }: Reader, operands: readonly Constant[]): Extent {
  let depth = 1;
  let size = 1;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    const isLeaf = operand.kind !== 'composite' && operand.kind !== 'expression';
    const inner = isLeaf ? undefined : constantExtents.get(operand);
    depth = Math.max(depth, 1 + (inner?.depth ?? 0));
    size += inner?.size ?? (operand.kind === 'composite' ? memberCount(operand.type) : 1);
  }
  if (depth > LIMITS.nesting) unsupported(`constants are nested more than ${LIMITS.nesting} deep`);
  if (size > LIMITS.constantParts) unsupported(`a constant has more than ${LIMITS.constantParts} parts`);
  return { depth, size };
}

/** `entries` are the block's, and each recipe among them gives way to its constant. */
function build(reader: Reader, entries: (Value | Recipe)[], number: number, above: number): Constant {
  const { valueCount } = reader;
  const entry = number < valueCount ? reader.valueAt(number) : entries[number - valueCount];
  if (entry?.kind !== 'recipe') return entry && isConstant(entry) ? entry : unsupported('a constant is not defined');
  if (above > LIMITS.nesting) unsupported(`constants are nested more than ${LIMITS.nesting} deep`);
  const operands = listOf<Constant>();
  for (let index = 0; index < entry.operands.length; index++) {
    operands.push(build(reader, entries, entry.operands[index], above + 1));
  }
  const extent = extentOf(reader, operands);
  const constant = entry.build(operands);
  if (constant.type !== entry.type) wrongType(entry.type);
  // A composite of plain values tells its own size.
  const isFlat = constant.kind === 'composite' && extent.size === 1 + operands.length && extent.depth === 1;
  if (!isFlat && (constant.kind === 'composite' || constant.kind === 'expression')) {
    reader.constantExtents.set(constant, extent);
  }
  entries[number - valueCount] = constant;
  return constant;
}

export function readConstants(reader: Reader): void {
  const entries = listOf<Value | Recipe>();
  let type: Type = reader.types.i32;
  while (reader.nextRecord()) {
    const { code } = reader.stream;
    if (code === ConstantCode.SetType) type = reader.valueType();
    else entries.push(readConstant(reader, type, code));
  }
  for (let index = 0; index < entries.length; index++) {
    if (entries[index].kind === 'recipe') build(reader, entries, reader.valueCount + index, 0);
  }
  for (let index = 0; index < entries.length; index++) reader.values.push(entries[index] as Value);
}
