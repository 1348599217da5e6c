// Sorts local, private and bound memory into groups. Variables that one pointer may reach share a group, which
// becomes one array; a variable alone in its group keeps an array of its own.

import { addressOperand, ordersAccesses } from '../../analysis/accesses.ts';
import { derivesPointer } from '../../analysis/address-spaces.ts';
import { variablesIn } from '../../analysis/uses.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { alignmentAt, type DataLayout } from '../../ir/layout.ts';
import type { GlobalVariable, IrFunction } from '../../ir/module.ts';
import { Flag, Opcode, opcodeSet } from '../../ir/opcode.ts';
import { forEachInstruction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { stepsOf } from './offsets.ts';
import { MAY_TOUCH_POINTERS } from './pointer-users.ts';
import { isArraySpace, type PointerSpaces, Space } from './spaces.ts';

/** A variable or an alloca. */
export type Root = GlobalVariable | Instruction;

export interface MemoryGroup {
  readonly space: Space;
  readonly roots: Root[];
  readonly accesses: Instruction[];
  /** A power of two that divides every step that a pointer into the group takes. */
  granule: number;
  /** Whether work-items may hand it over without a barrier: it is volatile, or the function orders accesses. */
  isHandedOver: boolean;
  /** The group that it has been merged into. */
  mergedInto: MemoryGroup | undefined;
}

/** The spaces that a generic pointer can reach besides the device's. */
export const TAGGED_SPACES = [Space.Local, Space.Private] as const;

const ADDRESSING = opcodeSet(Opcode.Load, Opcode.Store, Opcode.Spirv, Opcode.GetElementPtr);

function newGroup(space: Space): MemoryGroup {
  return { space, roots: [], accesses: [], granule: 128, isHandedOver: false, mergedInto: undefined };
}

function leaderOf(group: MemoryGroup): MemoryGroup {
  let leader = group;
  while (leader.mergedInto) {
    leader.mergedInto = leader.mergedInto.mergedInto ?? leader.mergedInto;
    leader = leader.mergedInto;
  }
  return leader;
}

function merge(first: MemoryGroup, second: MemoryGroup): void {
  const [kept, merged] = [leaderOf(first), leaderOf(second)];
  if (kept !== merged) merged.mergedInto = kept;
}

export class MemoryGroups {
  private readonly spaces: PointerSpaces;
  private readonly groups = new Map<Value, MemoryGroup>();
  /** By space: the group for pointers whose origin is lost, as when they come out of memory or an integer. */
  private readonly untraced = new Map<Space, MemoryGroup>();
  /** Pointers that go into memory, an integer or a generic pointer. */
  private readonly exposed: Value[] = [];

  constructor(fn: IrFunction, spaces: PointerSpaces, layout: DataLayout) {
    this.spaces = spaces;
    forEachInstruction(fn, (instruction) => this.connect(instruction), MAY_TOUCH_POINTERS);
    for (const pointer of this.exposed) {
      const group = this.of(pointer);
      const untraced = this.untraced.get(group.space);
      if (untraced) merge(untraced, group);
    }
    for (const [pointer, group] of this.groups) {
      const isRoot = pointer.kind === 'variable' || (pointer.kind === 'instruction' && pointer.op === Opcode.Alloca);
      if (isRoot) leaderOf(group).roots.push(pointer);
    }
    for (const group of this.untraced.values()) leaderOf(group).granule = 1;
    if (this.groups.size === 0) return;
    let isOrdered = false;
    const observe = (instruction: Instruction): void => {
      isOrdered ||= ordersAccesses(instruction);
      this.observe(instruction, layout);
    };
    forEachInstruction(fn, observe, ADDRESSING);
    if (isOrdered) for (const group of this.groups.values()) leaderOf(group).isHandedOver = true;
  }

  /** Requires a pointer into an array space. */
  of(pointer: Value): MemoryGroup {
    const known = this.groups.get(pointer);
    if (known) return leaderOf(known);
    const group = newGroup(this.spaces.of(pointer));
    this.groups.set(pointer, group);
    return group;
  }

  /** The groups that a generic pointer of unknown space may reach. */
  tagged(): MemoryGroup[] {
    const groups = TAGGED_SPACES.flatMap((space) => this.untraced.get(space) ?? []).map(leaderOf);
    return groups.filter(({ roots }) => roots.length > 0);
  }

  private untracedIn(space: Space): MemoryGroup {
    const group = this.untraced.get(space) ?? newGroup(space);
    this.untraced.set(space, group);
    return group;
  }

  private connect(instruction: Instruction): void {
    const { op, type, operands } = instruction;
    const space = type.kind === 'pointer' ? this.spaces.of(instruction) : Space.None;
    if (space === Space.Mixed) for (const tagged of TAGGED_SPACES) this.untracedIn(tagged);
    const derives = isArraySpace(space) && derivesPointer(instruction);
    if (isArraySpace(space)) {
      const group = this.of(instruction);
      const isTraced = derives
        ? op !== Opcode.AddrSpaceCast || this.spaces.of(operands[0]) !== Space.Mixed
        : op === Opcode.Alloca;
      if (!isTraced) merge(this.untracedIn(space), group);
    }
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'composite') for (const variable of variablesIn(operand)) this.exposed.push(variable);
      if (operand.type.kind !== 'pointer' || !isArraySpace(this.spaces.of(operand))) continue;
      const group = this.of(operand);
      if (derives) merge(group, this.of(instruction));
      else if (op === Opcode.ICmp && this.spaces.of(operands[1 - index]) === group.space) {
        merge(group, this.of(operands[1 - index]));
      } else if (index !== addressOperand(instruction)) this.exposed.push(operand);
    }
  }

  private observe(instruction: Instruction, layout: DataLayout): void {
    const address = addressOperand(instruction);
    const pointer = address >= 0 ? instruction.operands[address] : instruction;
    if (address < 0 && instruction.op !== Opcode.GetElementPtr) return;
    const space = this.spaces.of(pointer);
    if (address >= 0) {
      const reached = space === Space.Mixed ? this.tagged() : isArraySpace(space) ? [this.of(pointer)] : [];
      for (const group of reached) {
        group.accesses.push(instruction);
        if (instruction.flags & Flag.Volatile) group.isHandedOver = true;
      }
    } else if (isArraySpace(space)) {
      const group = this.of(pointer);
      const { offset, terms } = stepsOf(instruction, layout);
      group.granule = alignmentAt(group.granule, Number(offset % 128n));
      for (const { stride } of terms) group.granule = alignmentAt(group.granule, stride);
    }
  }
}
