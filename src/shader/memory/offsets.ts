// Address arithmetic for pointers that have become integers.
import { type AddressSum, type AddressTerm, addressSumOf } from '../../ir/address.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { DataLayout } from '../../ir/layout.ts';
import { Flag, Opcode } from '../../ir/opcode.ts';
import { type IntType, scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';

/** `gep i8, p, (shl i, 2)` steps by four bytes, which shows that it stays aligned. */
function widestStride({ index, stride }: AddressTerm): AddressTerm {
  if (index.kind !== 'instruction' || (index.op !== Opcode.Shl && index.op !== Opcode.Mul)) return { index, stride };
  const [scaled, factor] = index.operands;
  const mayWrap = scalarBits(index.type) < 64 && !(index.flags & Flag.NoSignedWrap);
  if (factor.kind !== 'int' || factor.signed <= 0 || mayWrap) return { index, stride };
  const wider = stride * (index.op === Opcode.Shl ? 2 ** factor.signed : factor.signed);
  return wider < 2 ** 31 ? widestStride({ index: scaled, stride: wider }) : { index, stride };
}

export function stepsOf(gep: Instruction, layout: DataLayout): AddressSum {
  const { offset, terms } = addressSumOf(gep, layout);
  return { offset, terms: terms.map(widestStride) };
}

/** The low 32 bits of an index, without going through 64 where it came from fewer. */
function narrowIndex(builder: Builder, index: Value): Value {
  const isExtended = index.kind === 'instruction' && (index.op === Opcode.ZExt || index.op === Opcode.SExt);
  if (!isExtended || scalarBits(index.operands[0].type) === 1) return builder.resize(index, builder.types.i32, true);
  return builder.resize(index.operands[0], builder.types.i32, index.op === Opcode.SExt);
}

/** `base` plus the steps, counted in `granule` bytes, which divides every one of them. */
export function addSteps(builder: Builder, base: Value, { offset, terms }: AddressSum, granule: number): Value {
  const type = base.type as IntType;
  let sum = base;
  for (const { index, stride } of terms) {
    const count = type.bits === 32 ? narrowIndex(builder, index) : builder.resize(index, type, true);
    sum = builder.add(sum, builder.mul(count, stride / granule));
  }
  return builder.add(sum, offset / BigInt(granule));
}
