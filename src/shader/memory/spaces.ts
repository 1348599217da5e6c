// The places that a shader's pointers may point to.

import { SpaceInference } from '../../analysis/address-spaces.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { AddressSpace, addressSpaceOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { ShaderSpace } from '../shader-module.ts';

/** `None` and `Mixed` are the inference's own. */
export enum Space {
  /** Null or undefined so far. */
  None = -1,
  /** In one of the host's buffers, and held as an address. */
  Device = 0,
  /** Known only at run time, from the tag in an address. */
  Mixed = -2,
  // The rest live in arrays, and a pointer is a 32-bit offset.
  Local = 1,
  Private,
  /** Push constants and bound buffers. */
  Resource,
}

export function isArraySpace(space: Space): boolean {
  return space >= Space.Local;
}

function statedSpace(addressSpace: number): Space {
  if (addressSpace === AddressSpace.Private || addressSpace === ShaderSpace.Private) return Space.Private;
  if (addressSpace === AddressSpace.Local) return Space.Local;
  if (addressSpace === AddressSpace.Generic) return Space.Mixed;
  return addressSpace >= ShaderSpace.StorageBuffer && addressSpace <= ShaderSpace.PushConstant
    ? Space.Resource
    : Space.Device;
}

/** Whether device memory is passed off as private, as a kernel's large `byval` argument is. */
function loosensPrivate({ op, type, operands }: Instruction): boolean {
  const isToPrivate = op === Opcode.AddrSpaceCast && addressSpaceOf(type) === AddressSpace.Private;
  return isToPrivate && statedSpace(addressSpaceOf(operands[0].type)) === Space.Device;
}

export class PointerSpaces extends SpaceInference<Space> {
  private readonly isPrivateLoose: boolean;

  constructor(fn: IrFunction) {
    super(fn);
    this.isPrivateLoose = this.pointers.some(loosensPrivate);
    this.settle();
  }

  protected override stated(pointer: Value): Space {
    if (pointer.kind !== 'variable' && pointer.kind !== 'instruction') return Space.None;
    const space = statedSpace(addressSpaceOf(pointer.type));
    // The only global or constant variables left are tables.
    if (pointer.kind === 'variable') return isArraySpace(space) ? space : Space.Private;
    if (pointer.op === Opcode.Alloca) return Space.Private;
    return space === Space.Private && this.isPrivateLoose ? Space.Mixed : space;
  }
}
