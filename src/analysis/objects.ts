// Which variable, alloca or argument a pointer points into, and which of those can never share a byte.
import { isAddressStep } from '../ir/address.ts';
import { Opcode } from '../ir/opcode.ts';
import { AddressSpace, addressSpaceOf } from '../ir/type.ts';
import { resolve, type Value } from '../ir/value.ts';

/** How many phis and selects a pointer is followed through. */
const MAX_CHOICES = 24;

const MAX_STEPS = 64;

/** As `baseOf`, but it gives up on a long chain, each of whose links may be asked about. */
function nearBaseOf(pointer: Value): Value {
  let base = resolve(pointer);
  for (let step = 0; step < MAX_STEPS && isAddressStep(base); step++) base = resolve(base.operands[0]);
  return base;
}

function choicesOf(pointer: Value): readonly Value[] | undefined {
  if (pointer.kind !== 'instruction') return undefined;
  if (pointer.op === Opcode.Phi) return pointer.operands;
  return pointer.op === Opcode.Select ? pointer.operands.slice(1) : undefined;
}

/** Where the pointer comes from. A pointer that cannot be followed to one object stands for itself. */
export function objectOf(pointer: Value): Value {
  const start = nearBaseOf(pointer);
  if (!choicesOf(start)) return start;
  const seen = new Set([start]);
  let only: Value | undefined;
  // The loop also meets what it adds.
  for (const base of seen) {
    const choices = choicesOf(base);
    if (seen.size + (choices?.length ?? 0) > MAX_CHOICES || (only && !choices)) return start;
    if (!choices) only = base;
    for (const choice of choices ?? []) seen.add(nearBaseOf(choice));
  }
  return only ?? start;
}

export function isAlloca(value: Value): boolean {
  return value.kind === 'instruction' && value.op === Opcode.Alloca;
}

/** `Global` stands for constant memory too, and `Generic` for any. */
export function memoryOf(object: Value, isInKernel: boolean): AddressSpace {
  const space = addressSpaceOf(object.type);
  if (space === AddressSpace.Local) return space;
  if (isAlloca(object)) return AddressSpace.Private;
  const isFromHost = isInKernel && object.kind === 'argument' && space === AddressSpace.Generic;
  const isGlobal = space === AddressSpace.Global || space === AddressSpace.Constant || isFromHost;
  return isGlobal ? AddressSpace.Global : AddressSpace.Generic;
}

/** CUDA's `extern __shared__` arrays are declarations, and all one. */
function isAllocation(object: Value): boolean {
  return isAlloca(object) || (object.kind === 'variable' && object.initializer !== undefined);
}

function isKeptFrom(object: Value, other: Value): boolean {
  if (object.kind !== 'argument') return isAllocation(object) && isAllocation(other);
  return isAlloca(other) || (object.attributes.has('noalias') && (other.kind === 'argument' || isAllocation(other)));
}

/** Takes two results of `objectOf`. */
export function areApart(first: Value, second: Value, isInKernel: boolean): boolean {
  if (first === second) return false;
  const one = memoryOf(first, isInKernel);
  const other = memoryOf(second, isInKernel);
  if (one !== other && one !== AddressSpace.Generic && other !== AddressSpace.Generic) return true;
  return isKeptFrom(first, second) || isKeptFrom(second, first);
}
