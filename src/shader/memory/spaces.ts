// Finds where each pointer points, whatever address space its type names.

import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { forEachInstruction, numberValues } from '../../ir/rewrite.ts';
import { AddressSpace, addressSpaceOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { filled } from '../../support/arrays.ts';
import { ShaderSpace } from '../shader-module.ts';

export enum Space {
  /** Null or undefined so far. */
  None,
  /** In one of the host's buffers, and held as an address. */
  Device,
  /** Known only at run time, from the tag in an address. */
  Mixed,
  // The rest live in arrays, and a pointer is a 32-bit offset.
  Local,
  Private,
  /** Push constants and bound buffers. */
  Resource,
}

export function isArraySpace(space: Space): boolean {
  return space >= Space.Local;
}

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

function statedSpace(addressSpace: number): Space {
  if (addressSpace === AddressSpace.Private || addressSpace === ShaderSpace.Private) return Space.Private;
  if (addressSpace === AddressSpace.Local) return Space.Local;
  if (addressSpace === AddressSpace.Generic) return Space.Mixed;
  return addressSpace >= ShaderSpace.StorageBuffer && addressSpace <= ShaderSpace.PushConstant
    ? Space.Resource
    : Space.Device;
}

function join(left: Space, right: Space): Space {
  if (left === Space.None || left === right) return right;
  return right === Space.None ? left : Space.Mixed;
}

export class PointerSpaces {
  /** The instructions that give a pointer, in order. */
  readonly pointers: Instruction[] = [];
  private readonly spaces: number[];
  /** Set when device memory is passed off as private, as a kernel's large `byval` argument is. */
  private isPrivateLoose = false;

  constructor(fn: IrFunction) {
    this.spaces = filled(numberValues(fn), 0);
    forEachInstruction(fn, (instruction) => {
      if (instruction.type.kind !== 'pointer') return;
      this.pointers.push(instruction);
      if (instruction.op !== Opcode.AddrSpaceCast || instruction.type.addressSpace !== AddressSpace.Private) return;
      this.isPrivateLoose ||= statedSpace(addressSpaceOf(instruction.operands[0].type)) === Space.Device;
    });
    for (let changed = true; changed; ) {
      changed = false;
      for (const pointer of this.pointers) {
        const space = join(this.spaces[pointer.id], this.infer(pointer));
        changed ||= space !== this.spaces[pointer.id];
        this.spaces[pointer.id] = space;
      }
    }
  }

  of(pointer: Value): Space {
    if (pointer.kind === 'instruction') return this.spaces[pointer.id];
    if (pointer.kind !== 'variable') return Space.None;
    const space = statedSpace(pointer.type.addressSpace);
    // The only global or constant variables left are tables.
    return isArraySpace(space) ? space : Space.Private;
  }

  private infer(pointer: Instruction): Space {
    if (pointer.op === Opcode.Alloca) return Space.Private;
    const named = statedSpace(addressSpaceOf(pointer.type));
    const stated = named === Space.Private && this.isPrivateLoose ? Space.Mixed : named;
    if (!derivesPointer(pointer)) return stated;
    let space = Space.None;
    for (const operand of pointer.operands) if (operand.type.kind === 'pointer') space = join(space, this.of(operand));
    return space === Space.Mixed && pointer.op === Opcode.AddrSpaceCast ? stated : space;
  }
}
