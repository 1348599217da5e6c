// PTX's `mma`, `ldmatrix`, `stmatrix` and `movmatrix`, whose registers have a documented layout.
import { Opcode } from '../../../ir/opcode.ts';
import { AddressSpace } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { buildShuffle } from '../../../ir/warp.ts';
import { Fragment, fromLane, type Held, multiplyFragments, placeOfLane, shapeOf } from './fragments.ts';
import type { InstructionTable, Operation } from './operation.ts';
import { reinterpret } from './types.ts';

/** By the operands' types: the types of the sums, and the shapes. */
const KINDS: readonly (readonly [operands: RegExp, sums: RegExp, shapes: RegExp])[] = [
  [/^f16$/, /^f(16|32)$/, /^m16n8k(8|16)$/],
  [/^bf16$/, /^f32$/, /^m16n8k(8|16)$/],
  [/^tf32$/, /^f32$/, /^m16n8k[48]$/],
  [/^e[45]m[32]$/, /^f(16|32)$/, /^m16n8k(16|32)$/],
  [/^f64$/, /^f64$/, /^m8n8k4$|^m16n8k(4|8|16)$/],
  [/^[su]8$/, /^s32$/, /^m8n8k16$|^m16n8k(16|32)$/],
  [/^[su]4$/, /^s32$/, /^m8n8k32$|^m16n8k(32|64)$/],
];

function multiply(op: Operation): Value[] {
  const [operands, sums, shapes] =
    KINDS.find(([pattern]) => pattern.test(op.types[1]?.name ?? '')) ?? op.refuse('its types are not supported');
  const shape = shapeOf(op, shapes);
  if (!op.mnemonic.includes('.row.col')) op.refuse('it needs .row.col');
  op.matching(/^(sync|aligned|row|col)$/);
  const [a, b, c] = (['a', 'b', 'c'] as const).map((role, index): Held => {
    const fragment = new Fragment(shape, role, op.type(role === 'c' ? sums : operands, index + 1));
    return [fragment, op.items(index, fragment.registerCount, fragment.registerType(op.builder))];
  });
  const d = new Fragment(shape, 'c', op.type(sums));
  return d.toRegisters(op.builder, multiplyFragments(op, d, a, b, c));
}

/** All three move matrices of 8 × 8 half-words, of which a lane holds two. */
function checkTile(op: Operation): void {
  op.matching(/^(sync|aligned)$/);
  op.required('m8n8');
  op.type(/^b16$/);
}

function transpose(op: Operation, word: Value): Value {
  const { builder } = op;
  const [line, place] = placeOfLane(op);
  const [low, high] = [0, 1].map((half) => {
    const source = fromLane(builder, word, builder.add(builder.shl(place, 1), half), builder.lshr(line, 1));
    return builder.lshr(source, builder.shl(builder.and(line, 1), 4));
  });
  return builder.or(builder.and(low, 0xffff), builder.shl(high, 16));
}

/** For each matrix, where this lane's word lies. Eight lanes in a row give the addresses of one matrix's rows. */
function wordPointers(op: Operation): Value[] {
  const { builder } = op;
  checkTile(op);
  const pointer = op.pointer(0, op.choice('shared', 'shared::cta') ? AddressSpace.Local : AddressSpace.Generic);
  const local = builder.types.pointer(AddressSpace.Local);
  const address = reinterpret(builder, builder.cast(Opcode.AddrSpaceCast, pointer, local), builder.types.i32);
  const [line, place] = placeOfLane(op);
  return Array.from({ length: op.lookUp({ x1: 1, x2: 2, x4: 4 }) }, (_, matrix) => {
    const row = buildShuffle(builder, -1, address, builder.add(line, 8 * matrix));
    return reinterpret(builder, builder.add(row, builder.shl(place, 2)), local);
  });
}

function loadMatrices(op: Operation): Value[] {
  const words = wordPointers(op).map((pointer) => op.builder.load(op.builder.types.i32, pointer));
  return op.has('trans') ? words.map((word) => transpose(op, word)) : words;
}

function storeMatrices(op: Operation): Value[] {
  const pointers = wordPointers(op);
  const words = op.items(1, pointers.length, op.builder.types.i32);
  return words.map((word, index) => op.builder.store(op.has('trans') ? transpose(op, word) : word, pointers[index]));
}

function moveMatrix(op: Operation): Value {
  checkTile(op);
  op.required('trans');
  return transpose(op, op.word(0));
}

export const MMA_READS: InstructionTable = { mma: multiply, ldmatrix: loadMatrices, movmatrix: moveMatrix };
export const MMA_COMMANDS: InstructionTable = { stmatrix: storeMatrices };
