// PTX's logic, shifts and bit fields. A shift by the width or more is defined there: all bits are shifted out.
import type { Operand } from '../../../ir/builder.ts';
import { Opcode, Predicate } from '../../../ir/opcode.ts';
import { scalarBits } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { openClStd } from '../../../passes/intrinsics/intrinsic.ts';
import { OpenClStd } from '../../../spirv/enums.generated.ts';
import { callLibrary } from '../library/link.ts';
import type { InstructionTable, Operation, Semantics } from './operation.ts';

const BITS = /^[bsu](16|32|64)$/;
const BITS_OR_PREDICATE = /^([bsu](16|32|64)|pred)$/;
const WIDE = /^[bsu](32|64)$/;
const WORD = /^[bsu]32$/;

function atMost({ builder }: Operation, count: Value, limit: number): Value {
  return builder.select(builder.compare(Predicate.Ult, count, limit), count, limit);
}

/** `count` is an `i32`. */
function shift(op: Operation, opcode: Opcode, value: Value, count: Value): Value {
  const { builder } = op;
  const bits = scalarBits(value.type);
  const inRange = opcode === Opcode.AShr ? atMost(op, count, bits - 1) : builder.and(count, bits - 1);
  const shifted = builder.binary(opcode, value, builder.resize(inRange, value.type));
  return opcode === Opcode.AShr ? shifted : builder.select(builder.compare(Predicate.Ult, count, bits), shifted, 0);
}

function rightShift(isSigned: boolean): Opcode {
  return isSigned ? Opcode.AShr : Opcode.LShr;
}

/** `length` ones from `position` up, in the type of `like`. */
function mask(op: Operation, like: Value, position: Value, length: Value): Value {
  const { builder } = op;
  const ones = builder.not(shift(op, Opcode.Shl, builder.constants.of(like.type, -1), length));
  return shift(op, Opcode.Shl, ones, position);
}

export function extendLowBits(op: Operation, value: Value, length: Value, isSigned: boolean): Value {
  const { builder } = op;
  if (!isSigned) return builder.and(value, mask(op, value, builder.constants.i32(0), length));
  const bits = scalarBits(value.type);
  const spare = builder.sub(builder.constants.i32(bits), atMost(op, length, bits));
  return shift(op, Opcode.AShr, shift(op, Opcode.Shl, value, spare), spare);
}

/** The nth field of that many bits, extended. */
export function field(op: Operation, word: Value, index: number, bits: number, isSigned: boolean): Value {
  return extendLowBits(op, op.builder.lshr(word, index * bits), op.builder.constants.i32(bits), isSigned);
}

/** The bits of `inserted` where the mask is set, and those of `base` elsewhere. */
export function merge({ builder }: Operation, base: Value, inserted: Value, where: Operand): Value {
  const chosen = builder.operand(where, base.type);
  return builder.or(builder.and(base, builder.not(chosen)), builder.and(inserted, chosen));
}

function logic(opcode: Opcode): Semantics {
  return (op) => {
    const [left, right] = op.values(2, op.type(BITS_OR_PREDICATE).ir);
    return op.builder.binary(opcode, left, right);
  };
}

/** The table's upper half is the function where the first input is set. */
function truthTable(op: Operation, [input, ...others]: readonly Value[], table: number): Value {
  const { builder } = op;
  if (!input) return builder.constants.i32(-(table & 1));
  const size = 2 ** others.length;
  const whenClear = table & (2 ** size - 1);
  const change = ((table >> size) & (2 ** size - 1)) ^ whenClear;
  return builder.xor(truthTable(op, others, whenClear), builder.and(input, truthTable(op, others, change)));
}

/** A position or length, which `.wrap` takes modulo 32. */
function wrappedOrNot(op: Operation, index: number): Value {
  return op.required('clamp', 'wrap') === 'wrap' ? op.builder.and(op.word(index), 31) : op.word(index);
}

function funnelShift(op: Operation): Value {
  const { builder } = op;
  const [low, high] = op.values(2, op.type(WORD).ir);
  const isLeft = op.required('l', 'r') === 'l';
  const count = op.word(2);
  const wrapped = op.intrinsic(isLeft ? 'fshl' : 'fshr', [high, low, count]);
  if (op.required('clamp', 'wrap') === 'wrap') return wrapped;
  return builder.select(builder.compare(Predicate.Ult, count, 32), wrapped, isLeft ? low : high);
}

/** For each mode of `prmt`, the selectors that the two low bits of its last operand choose among. */
const PERMUTATIONS = {
  f4e: [0x3210, 0x4321, 0x5432, 0x6543],
  b4e: [0x5670, 0x6701, 0x7012, 0x0123],
  rc8: [0x0000, 0x1111, 0x2222, 0x3333],
  ecl: [0x3210, 0x3211, 0x3222, 0x3333],
  ecr: [0x0000, 0x1110, 0x2210, 0x3210],
  rc16: [0x1010, 0x3232, 0x1010, 0x3232],
};

/** Each nibble of the selector picks one of eight bytes, or with its top bit that byte's sign. */
function permuteBytes(op: Operation): Value {
  const { builder } = op;
  const [low, high, control] = op.values(3, op.type(WORD).ir);
  const isSet = (word: Value, bit: number): Value => builder.compare(Predicate.Ne, builder.and(word, bit), 0);
  const byBit = (bit: number, [clear, set]: readonly Value[]): Value => builder.select(isSet(control, bit), set, clear);
  const choices = op.lookUp(PERMUTATIONS, []).map((choice) => builder.constants.i32(choice));
  const selector = choices.length > 0 ? byBit(2, [byBit(1, choices), byBit(1, choices.slice(2))]) : control;
  const bytes = [0, 1, 2, 3].map((place) => {
    const nibble = builder.lshr(selector, 4 * place);
    const word = builder.select(isSet(nibble, 4), high, low);
    const byte = builder.and(builder.lshr(word, builder.shl(builder.and(nibble, 3), 3)), 0xff);
    return builder.shl(builder.select(isSet(nibble, 8), builder.mul(builder.lshr(byte, 7), 0xff), byte), 8 * place);
  });
  return bytes.reduce((word, byte) => builder.or(word, byte));
}

function count(op: Operation, opcode: OpenClStd, value: Value): Value {
  return op.builder.resize(openClStd(op.builder, opcode, [value]), op.builder.types.i32);
}

/** The highest bit that is not a sign bit, or -1. */
function findHighestBit(op: Operation): Value {
  const { builder } = op;
  const { ir, isSigned } = op.type(WIDE);
  const top = scalarBits(ir) - 1;
  const value = op.value(0, ir);
  const zeros = count(op, OpenClStd.clz, isSigned ? builder.xor(value, builder.ashr(value, top)) : value);
  if (!op.has('shiftamt')) return builder.sub(builder.constants.i32(top), zeros);
  return builder.select(builder.compare(Predicate.Ule, zeros, top), zeros, -1);
}

function positionAndLength(op: Operation, first: number): Value[] {
  return [first, first + 1].map((index) => op.builder.and(op.word(index), 0xff));
}

function extractField(op: Operation): Value {
  const { ir, isSigned } = op.type(WIDE);
  const [position, length] = positionAndLength(op, 1);
  return extendLowBits(op, shift(op, rightShift(isSigned), op.value(0, ir), position), length, isSigned);
}

function insertField(op: Operation): Value {
  const [inserted, base] = op.values(2, op.type(WIDE).ir);
  const [position, length] = positionAndLength(op, 2);
  return merge(op, base, shift(op, Opcode.Shl, inserted, position), mask(op, base, position, length));
}

function logicalNot(op: Operation): Value {
  const value = op.value(0, op.type(BITS).ir);
  return op.builder.resize(op.builder.compare(Predicate.Eq, value, 0), value.type);
}

export const BIT_INSTRUCTIONS: InstructionTable = {
  and: logic(Opcode.And),
  or: logic(Opcode.Or),
  xor: logic(Opcode.Xor),
  not: (op) => op.builder.not(op.value(0, op.type(BITS_OR_PREDICATE).ir)),
  cnot: logicalNot,
  lop3: (op) => truthTable(op, op.values(3, op.type(WORD).ir), op.immediate(3)),
  shl: (op) => shift(op, Opcode.Shl, op.value(0, op.type(BITS).ir), op.word(1)),
  shr: (op) => shift(op, rightShift(op.type(BITS).isSigned), op.value(0, op.types[0].ir), op.word(1)),
  shf: funnelShift,
  prmt: permuteBytes,
  popc: (op) => count(op, OpenClStd.popcount, op.value(0, op.type(WIDE).ir)),
  clz: (op) => count(op, OpenClStd.clz, op.value(0, op.type(WIDE).ir)),
  bfind: findHighestBit,
  brev: (op) => op.intrinsic('bitreverse', [op.value(0, op.type(WIDE).ir)]),
  fns: (op) => callLibrary(op.builder, 'nth_set_bit', op.values(3, op.type(WORD).ir)),
  bfe: extractField,
  bfi: insertField,
  szext: (op) => extendLowBits(op, op.word(0), wrappedOrNot(op, 1), op.type(WORD).isSigned),
  bmsk: (op) => mask(op, op.value(0, op.type(WORD).ir), wrappedOrNot(op, 0), wrappedOrNot(op, 1)),
};
