// The instructions that ask about pointers, in terms of their addresses.
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode, type Predicate } from '../../ir/opcode.ts';
import { AddressSpace, addressSpaceOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { MemorySemantics } from '../../spirv/enums.generated.ts';
import { AddressFormat } from '../memory/address-format.ts';
import { Space } from '../memory/spaces.ts';

function pointsInto(builder: Builder, pointer: Value, addressSpace: number): Value {
  const format = new AddressFormat(builder.module);
  const address = builder.cast(Opcode.PtrToInt, pointer, format.type);
  const [isLocal, isPrivate] = [Space.Local, Space.Private].map((space) => format.hasTag(builder, address, space));
  if (addressSpace === AddressSpace.Local) return isLocal;
  return addressSpace === AddressSpace.Private ? isPrivate : builder.not(builder.or(isLocal, isPrivate));
}

/** `to_global`, `to_local` and `to_private`. */
export function lowerCheckedCast({ operands: [pointer], type }: Instruction, builder: Builder): Value {
  const cast = builder.cast(Opcode.AddrSpaceCast, pointer, type);
  return builder.select(pointsInto(builder, pointer, addressSpaceOf(type)), cast, builder.constants.zero(type));
}

/** `get_fence`. */
export function lowerPointerSemantics({ operands: [pointer], type }: Instruction, builder: Builder): Value {
  const local = builder.constants.of(type, MemorySemantics.WorkgroupMemory);
  return builder.select(pointsInto(builder, pointer, AddressSpace.Local), local, MemorySemantics.CrossWorkgroupMemory);
}

export function lowerPointerCast({ operands: [pointer], type }: Instruction, builder: Builder): Value {
  return builder.cast(Opcode.AddrSpaceCast, pointer, type);
}

export function comparePointers(predicate: Predicate): (instruction: Instruction, builder: Builder) => Value {
  return ({ operands }, builder) => builder.compare(predicate, operands[0], operands[1]);
}
