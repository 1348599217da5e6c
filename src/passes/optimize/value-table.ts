// A hash table of instructions by what they compute.
import type { Decoration } from '../../ir/annotation.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Flag, isCommutative, Opcode } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import { filled } from '../../support/arrays.ts';

/**
 * Whether it is to stay by its user, though it has no effect. Writers trace an image back to its binding, and a driver
 * fuses a product only with a sum that it finds beside it.
 */
export function mustStayPut({ op, type, flags }: Instruction): boolean {
  return type.kind === 'target' || (op === Opcode.FMul && (flags & Flag.AllowContract) !== 0);
}

function hashOfOperand(value: Value): number {
  const id = 'id' in value ? value.id : 0;
  return Math.imul(value.kind === 'instruction' ? id + 1 : ~id, 0x9e3779b1);
}

function hashOf({ op, subop, type, operands, indices }: Instruction): number {
  const weight = isCommutative(op) ? 1 : 31;
  let hash = 0;
  for (let index = 0; index < operands.length; index++) {
    const part = hashOfOperand(operands[index]);
    hash = (Math.imul(hash, weight) + (part ^ (part >>> 15))) | 0;
  }
  for (let index = 0; index < indices.length; index++) hash = (Math.imul(hash, 31) + indices[index]) | 0;
  return Math.imul(hash + op + (subop << 7) + (type.id << 20), 0x85ebca6b) >>> 8;
}

function areEqual<T>(first: readonly T[], second: readonly T[]): boolean {
  if (first.length !== second.length) return false;
  for (let index = 0; index < first.length; index++) if (first[index] !== second[index]) return false;
  return true;
}

function decorateAlike(first: readonly Decoration[] = [], second: readonly Decoration[] = []): boolean {
  const isMatched = ({ decoration, operands }: Decoration, index: number): boolean =>
    decoration === second[index].decoration && areEqual(operands, second[index].operands);
  return first.length === second.length && first.every(isMatched);
}

function computeAlike(first: Instruction, second: Instruction): boolean {
  const { op, operands } = first;
  if (op !== second.op || first.type !== second.type || first.subop !== second.subop) return false;
  if (first.flags !== second.flags || first.elementType !== second.elementType) return false;
  const isSwapped = isCommutative(op) && operands[0] === second.operands[1] && operands[1] === second.operands[0];
  return (
    (isSwapped || areEqual(operands, second.operands)) &&
    areEqual(first.indices, second.indices) &&
    (first.decorations === second.decorations || decorateAlike(first.decorations, second.decorations))
  );
}

/** Unequal instructions that hash alike are few. Past this many, one is forgotten. */
const MAX_PROBES = 8;

/** Requires numbered values. */
export class ValueTable {
  /** Indices into `entries`, or -1. */
  private readonly slots: number[];
  private readonly entries: Instruction[] = [];

  constructor(capacity: number) {
    this.slots = filled(2 ** (33 - Math.clz32(capacity)), -1);
  }

  /** The slot that has an instruction like this one, or that it may take. */
  find(instruction: Instruction): number {
    const { slots, entries } = this;
    const mask = slots.length - 1;
    let slot = hashOf(instruction) & mask;
    for (let probe = 0; probe < MAX_PROBES; probe++, slot = (slot + 1) & mask) {
      if (slots[slot] < 0 || computeAlike(entries[slots[slot]], instruction)) return slot;
    }
    slots[slot] = -1;
    return slot;
  }

  at(slot: number): Instruction | undefined {
    return this.slots[slot] < 0 ? undefined : this.entries[this.slots[slot]];
  }

  put(slot: number, instruction: Instruction): void {
    this.slots[slot] = this.entries.push(instruction) - 1;
  }
}
