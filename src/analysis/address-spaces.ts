// Finds where each pointer points, whatever address space its type names, by following it back to where it was made.
import type { Instruction } from '../ir/instruction.ts';
import type { IrFunction } from '../ir/module.ts';
import { Opcode } from '../ir/opcode.ts';
import { forEachInstruction, numberValues } from '../ir/rewrite.ts';
import type { Value } from '../ir/value.ts';
import { filled } from '../support/arrays.ts';

/** The pointer is null or undefined. */
export const NO_SPACE = -1;
/** It is known only at run time. */
export const MIXED_SPACE = -2;

/** Whether the result points into what the pointer operands point into. */
export function derivesPointer({ op, type }: Instruction): boolean {
  return (
    type.kind === 'pointer' &&
    (op === Opcode.GetElementPtr ||
      op === Opcode.BitCast ||
      op === Opcode.AddrSpaceCast ||
      op === Opcode.Phi ||
      op === Opcode.Select)
  );
}

function join(left: number, right: number): number {
  if (left === NO_SPACE || left === right) return right;
  return right === NO_SPACE ? left : MIXED_SPACE;
}

/** Numbers the function's values. A subclass says which spaces it tells apart, and calls `settle`. */
export abstract class SpaceInference<Space extends number = number> {
  /** The instructions that give a pointer, in order. */
  readonly pointers: Instruction[] = [];
  private readonly spaces: number[];

  constructor(fn: IrFunction) {
    this.spaces = filled(numberValues(fn), NO_SPACE);
    forEachInstruction(fn, (instruction) => {
      if (instruction.type.kind === 'pointer') this.pointers.push(instruction);
    });
  }

  of(pointer: Value): Space {
    return pointer.kind === 'instruction' ? (this.spaces[pointer.id] as Space) : this.stated(pointer);
  }

  /** What the pointer says of itself, without a look at where it comes from. */
  protected abstract stated(pointer: Value): Space;

  protected settle(): void {
    for (let changed = true; changed; ) {
      changed = false;
      for (const pointer of this.pointers) {
        const space = join(this.spaces[pointer.id], this.infer(pointer));
        changed ||= space !== this.spaces[pointer.id];
        this.spaces[pointer.id] = space;
      }
    }
  }

  private infer(pointer: Instruction): number {
    if (!derivesPointer(pointer)) return this.stated(pointer);
    let space = NO_SPACE;
    for (const operand of pointer.operands) if (operand.type.kind === 'pointer') space = join(space, this.of(operand));
    return space === MIXED_SPACE && pointer.op === Opcode.AddrSpaceCast ? this.stated(pointer) : space;
  }
}
