// Loads, stores and atomics through a buffer device address.
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode } from '../../ir/opcode.ts';
import { AddressSpace, scalarBits, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { BuiltIn } from '../../spirv/enums.generated.ts';
import { listOf, tabulated } from '../../support/arrays.ts';
import { accessedType } from './access.ts';
import { joinPieces, pieceCount, splitIntoPieces } from './pieces.ts';

function pointerTo(builder: Builder, type: Type, address: Value): Value {
  const pointer = builder.emit(Opcode.IntToPtr, builder.types.pointer(AddressSpace.Global), [address]);
  pointer.elementType = type;
  return pointer;
}

/**
 * The same address, but not provably the same in every invocation. lavapipe performs a load from a uniform address
 * even in a branch that no invocation takes, and crashes if that address is null or tagged.
 */
export function asDivergent(builder: Builder, address: Value): Value {
  const index = builder.emit(Opcode.BuiltIn, builder.types.i32, listOf(), BuiltIn.LocalInvocationIndex);
  const zero = builder.and(builder.mul(index, builder.add(index, 1)), 1);
  return builder.add(address, builder.resize(zero, address.type));
}

/** Gives the value read, if any. */
export function accessDevice(builder: Builder, access: Instruction, address: Value): Value | undefined {
  const type = accessedType(access);
  const { op, align, operands } = access;
  if (op === Opcode.Spirv) {
    return builder.append(access.copy(access.type, [pointerTo(builder, type, address), ...operands.slice(1)]));
  }
  // Vulkan has no access that is less aligned than its scalars.
  const piece = align * 8 < scalarBits(type) ? builder.types.int(align * 8) : type;
  const pointerAt = (place: number): Value => pointerTo(builder, piece, builder.add(address, place * align));
  if (op === Opcode.Load) {
    const loadAt = (place: number): Value => builder.append(access.copy(piece, [pointerAt(place)]));
    return joinPieces(builder, tabulated(pieceCount(type, piece), loadAt), type);
  }
  splitIntoPieces(builder, operands[0], piece).forEach((value, place) => {
    builder.append(access.copy(access.type, [value, pointerAt(place)]));
  });
  return undefined;
}
