// Finds which of a kernel's buffers each pointer may point into.

import { derivesPointer } from '../../analysis/address-spaces.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import { AddressSpace, addressSpaceOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';

export interface Reach {
  /** The buffers that it is computed from. */
  readonly roots: ReadonlySet<Value>;
  /** A set of `Also`. */
  readonly also: number;
}

/** What else a pointer may be. */
export enum Also {
  Null = 1,
  /** Local or private memory, or a table. */
  OwnMemory = 2,
  /** It came out of memory or an integer, and so may point into any buffer. */
  AnyBuffer = 4,
}

const NO_ROOTS: ReadonlySet<Value> = new Set();

function only(also: number): Reach {
  return { roots: NO_ROOTS, also };
}

function join(left: Reach, right: Reach): Reach {
  const isWithin = (inner: Reach, outer: Reach): boolean =>
    !(inner.also & ~outer.also) && [...inner.roots].every((root) => outer.roots.has(root));
  if (isWithin(right, left)) return left;
  return { roots: new Set([...left.roots, ...right.roots]), also: left.also | right.also };
}

/** Whether the result is one of the pointer operands, moved or not. */
export function passesPointerOn(instruction: Instruction): boolean {
  return derivesPointer(instruction) || (instruction.op === Opcode.Freeze && instruction.type.kind === 'pointer');
}

/** The buffer that the pointer is computed from, if it can point nowhere else. */
export function onlyRootOf({ roots, also }: Reach): Value | undefined {
  return roots.size === 1 && !(also & ~Also.Null) ? [...roots][0] : undefined;
}

export class BufferReach {
  private readonly reaches = new Map<Value, Reach>();
  /** A host can only give buffers, whichever space a parameter names. */
  private readonly isPrivateLoose: boolean;

  /** `roots` are the values that the host sets to a buffer. */
  constructor(fn: IrFunction, roots: readonly Value[]) {
    this.isPrivateLoose = roots.some(({ type }) => addressSpaceOf(type) === AddressSpace.Private);
    for (const root of roots) this.reaches.set(root, { roots: new Set([root]), also: 0 });
    const derived: Instruction[] = [];
    forEachInstruction(fn, (instruction) => {
      if (!passesPointerOn(instruction)) return;
      derived.push(instruction);
      this.reaches.set(instruction, only(0));
    });
    for (let changed = true; changed; ) {
      changed = false;
      for (const pointer of derived) {
        const known = this.of(pointer);
        const reach = join(known, this.infer(pointer));
        changed ||= reach !== known;
        this.reaches.set(pointer, reach);
      }
    }
  }

  of(pointer: Value): Reach {
    const known = this.reaches.get(pointer);
    if (known) return known;
    if (pointer.kind === 'null' || pointer.kind === 'undef' || pointer.kind === 'poison') return only(Also.Null);
    if (pointer.kind !== 'instruction' || pointer.op === Opcode.Alloca) return only(Also.OwnMemory);
    const space = addressSpaceOf(pointer.type);
    if (space === AddressSpace.Global || space === AddressSpace.Constant) return only(Also.AnyBuffer);
    return only(Also.OwnMemory | (this.mayNameBuffer(space) ? Also.AnyBuffer : 0));
  }

  private mayNameBuffer(space: number): boolean {
    return space !== AddressSpace.Local && (space !== AddressSpace.Private || this.isPrivateLoose);
  }

  private infer({ type, operands }: Instruction): Reach {
    if (!this.mayNameBuffer(addressSpaceOf(type))) return only(Also.OwnMemory);
    const pointers = operands.filter((operand) => operand.type.kind === 'pointer');
    return pointers.map((operand) => this.of(operand)).reduce(join);
  }
}
