// How the IR's values are held. A narrow integer is zero-extended, and an aggregate is a list of its scalars.
import { addressSumOf } from '../../../ir/address.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { DataLayout } from '../../../ir/layout.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { addressSpaceOf, isAggregate, memberCount, memberType, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { Space } from '../host-calls.ts';
import type { WasmType } from './encoding.ts';

/** Pointers, images and their kin are 64 bits, whatever room they take in memory. */
export function wasmTypeOf(type: Type): WasmType {
  if (type.kind === 'float') return type.bits === 64 ? 'f64' : 'f32';
  return type.kind === 'int' && type.bits <= 32 ? 'i32' : 'i64';
}

export function leavesOf(type: Type): WasmType[] {
  if (!isAggregate(type)) return type.kind === 'void' ? [] : [wasmTypeOf(type)];
  return Array.from({ length: memberCount(type) }, (_, index) => leavesOf(memberType(type, index))).flat();
}

/** How many leaves come before the member at that path. */
export function leavesBefore(type: Type, [index, ...rest]: readonly number[]): number {
  if (index === undefined) return 0;
  let count = leavesBefore(memberType(type, index), rest);
  for (let earlier = 0; earlier < index; earlier++) count += leavesOf(memberType(type, earlier)).length;
  return count;
}

/**
 * Whether it is computed anew at each use, and so needs no local and is not saved at a wait: an argument, a
 * work-item's id, or a fixed place in a variable.
 */
export function isRecomputed(instruction: Instruction, layout: DataLayout, depth = 0): boolean {
  const { op, operands } = instruction;
  if (op === Opcode.Alloca) return true;
  const follows =
    op === Opcode.AddrSpaceCast ||
    (op === Opcode.Load && addressSpaceOf(operands[0].type) === Space.Fixed) ||
    (op === Opcode.GetElementPtr && addressSumOf(instruction, layout).terms.length === 0);
  if (!follows || depth > MOST_STEPS) return false;
  const base: Value = operands[0];
  return base.kind === 'variable' || (base.kind === 'instruction' && isRecomputed(base, layout, depth + 1));
}

const MOST_STEPS = 6;
