// Has the host check each load and store, and keeps the tags of pointers from the program. Requires legal types.

import { addressSumOf } from '../../../ir/address.ts';
import type { Builder } from '../../../ir/builder.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { IrFunction, Module } from '../../../ir/module.ts';
import { Flag, Opcode, opcodeSet, Predicate } from '../../../ir/opcode.ts';
import { rewriteFunction } from '../../../ir/rewrite.ts';
import { AddressSpace, addressSpaceOf, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { at, callHost, checkedPointer, Space } from '../host-calls.ts';
import { Address, EXCESS_BITS, TAG_BITS, TAGGED } from '../machine.ts';

const POINTER_USERS = opcodeSet(Opcode.Load, Opcode.Store, Opcode.PtrToInt, Opcode.ICmp);
const MARK_SHIFT = 32 + EXCESS_BITS + TAG_BITS;
const ABOVE_ADDRESS = 32 - EXCESS_BITS;

/** The number that the pointer would be without checks. An integer that was made a pointer stays what it was. */
function untagged(builder: Builder, pointer: Value): Value {
  const bits = builder.cast(Opcode.PtrToInt, pointer, builder.types.i64);
  const isTagged = builder.compare(Predicate.Eq, builder.lshr(bits, MARK_SHIFT), TAGGED >> (MARK_SHIFT - 32));
  return builder.select(isTagged, builder.ashr(builder.shl(bits, ABOVE_ADDRESS), ABOVE_ADDRESS), bits);
}

/** A fixed place in the work-item's own variable, which needs no check. */
function isSurelyRight({ module: { layout } }: Builder, pointer: Value, size: number, align: number): boolean {
  let offset = 0;
  let base = pointer;
  while (base.kind === 'instruction' && (base.op === Opcode.GetElementPtr || base.op === Opcode.AddrSpaceCast)) {
    const sum = base.op === Opcode.GetElementPtr ? addressSumOf(base, layout) : { offset: 0, terms: [] };
    if (sum.terms.length > 0) return false;
    offset += Number(sum.offset);
    base = base.operands[0];
  }
  if (base.kind !== 'instruction' || base.op !== Opcode.Alloca) return false;
  const fits = offset >= 0 && offset + size <= layout.sizeOf(base.elementType as Type);
  return fits && align <= base.align && offset % align === 0;
}

function checkAccess({ op, type, operands, flags, align }: Instruction, builder: Builder): void {
  const { types, module } = builder;
  const isLoad = op === Opcode.Load;
  const pointer = operands[operands.length - 1];
  const space = addressSpaceOf(pointer.type);
  if (space >= Space.Fixed) return;
  const size = module.layout.storeSizeOf(isLoad ? type : operands[0].type);
  if (isSurelyRight(builder, pointer, size, align || 1)) {
    operands[operands.length - 1] = builder.cast(Opcode.AddrSpaceCast, pointer, types.pointer(Space.Shadowed));
    return;
  }
  if (!isLoad && space !== AddressSpace.Private) builder.store(operands[0], at(builder, Address.Stored));
  const details = [pointer, size, align || 1, flags & Flag.Volatile ? 1 : 0];
  const address = callHost(builder, isLoad ? 'load' : 'store', types.i32, details);
  operands[operands.length - 1] = checkedPointer(builder, pointer, address);
}

export function checkAccesses(module: Module, fn: IrFunction): void {
  rewriteFunction(
    module,
    fn,
    (instruction, builder) => {
      const { op, type, operands } = instruction;
      if (op === Opcode.PtrToInt) return builder.resize(untagged(builder, operands[0]), type);
      if (op !== Opcode.ICmp) checkAccess(instruction, builder);
      else if (operands[0].type.kind === 'pointer') {
        return builder.compare(instruction.subop, untagged(builder, operands[0]), untagged(builder, operands[1]));
      }
      return undefined;
    },
    POINTER_USERS,
  );
}
