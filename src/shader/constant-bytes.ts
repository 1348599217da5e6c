// Constants as the bytes that they are in memory.

import { addressSumOf } from '../ir/address.ts';
import type { Constant } from '../ir/constant.ts';
import type { DataLayout } from '../ir/layout.ts';
import type { GlobalVariable } from '../ir/module.ts';
import { isReinterpretation, Opcode } from '../ir/opcode.ts';
import { PackedArray } from '../ir/packed-array.ts';
import { unsupported } from '../ir/problem.ts';
import { scalarBits } from '../ir/type.ts';

/** Gives a variable's offset in the memory that is being laid out. */
export type Locate = (variable: GlobalVariable) => number;

export interface ConstantBytes {
  readonly bytes: Uint8Array;
  /** The offsets of addresses that are relative to the start of the memory. */
  readonly relocations: number[];
}

/** `value + bases × (the address of the memory)`. */
interface Sum {
  readonly value: bigint;
  readonly bases: number;
}

function evaluate(constant: Constant, layout: DataLayout, locate: Locate): Sum {
  if (constant.kind === 'int') return { value: constant.value, bases: 0 };
  if (constant.kind === 'float') return { value: constant.bits, bases: 0 };
  if (constant.kind === 'variable') return { value: BigInt(locate(constant)), bases: 1 };
  if (constant.kind === 'alias') return evaluate(constant.aliasee, layout, locate);
  if (constant.kind === 'function') return unsupported('a shader has no function pointers');
  if (constant.kind === 'composite') return unsupported('this initializer casts a vector, which a shader cannot do');
  if (constant.kind !== 'expression') return { value: 0n, bases: 0 };
  const { op, operands } = constant;
  const [left, right] = operands.map((operand) => evaluate(operand, layout, locate));
  if (op === Opcode.Add) return { value: left.value + right.value, bases: left.bases + right.bases };
  if (op === Opcode.Sub) return { value: left.value - right.value, bases: left.bases - right.bases };
  const sum = op === Opcode.GetElementPtr ? addressSumOf(constant, layout) : undefined;
  if (sum?.terms.length === 0) return { value: left.value + sum.offset, bases: left.bases };
  const keepsBits = op === Opcode.Trunc || isReinterpretation(op);
  const isCut = left.bases !== 0 && layout.bitsOf(constant.type) !== layout.pointerBits();
  if (!keepsBits || isCut) unsupported('this initializer computes more than an address plus an offset');
  return left.bases === 0 ? { value: BigInt.asUintN(layout.bitsOf(constant.type), left.value), bases: 0 } : left;
}

function writeInteger(bytes: Uint8Array, offset: number, size: number, value: bigint): void {
  for (let index = 0; index < size; index++) bytes[offset + index] = Number((value >> BigInt(8 * index)) & 0xffn);
}

export function writeConstant(
  into: ConstantBytes,
  offset: number,
  constant: Constant,
  layout: DataLayout,
  locate: Locate,
): void {
  const { type } = constant;
  if (constant.kind === 'null' || constant.kind === 'undef' || constant.kind === 'poison') return;
  if (constant.kind !== 'composite') {
    const { value, bases } = evaluate(constant, layout, locate);
    if (bases !== 0 && bases !== 1) unsupported('this initializer adds or negates addresses');
    if (bases === 1) into.relocations.push(offset);
    writeInteger(into.bytes, offset, layout.storeSizeOf(type), value);
  } else if (constant instanceof PackedArray && constant.packed.byteLength === layout.sizeOf(type)) {
    const { buffer, byteOffset, byteLength } = constant.packed;
    into.bytes.set(new Uint8Array(buffer, byteOffset, byteLength), offset);
  } else if (type.kind === 'vector' && scalarBits(type) > 0) {
    // Lanes are packed bit by bit.
    const width = BigInt(scalarBits(type));
    const lanes = constant.elements.map((lane) => evaluate(lane, layout, locate));
    if (lanes.some(({ bases }) => bases !== 0)) unsupported('this initializer has addresses in an integer vector');
    const packed = lanes.reduceRight((high, { value }) => (high << width) | BigInt.asUintN(Number(width), value), 0n);
    writeInteger(into.bytes, offset, layout.storeSizeOf(type), packed);
  } else {
    constant.elements.forEach((element, index) => {
      writeConstant(into, offset + layout.offsetOf(type, index), element, layout, locate);
    });
  }
}

/** The bytes of a constant that holds no address, padded with zeros to `size`. */
export function bytesOfConstant(
  constant: Constant,
  layout: DataLayout,
  size = layout.sizeOf(constant.type),
): Uint8Array {
  const into = { bytes: new Uint8Array(size), relocations: [] };
  writeConstant(into, 0, constant, layout, () => unsupported('an address is not known at compile time'));
  return into.bytes;
}
