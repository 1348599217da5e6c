// Loads, stores and atomics through a buffer device address.

import { accessedType } from '../../analysis/accesses.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { alignmentAt } from '../../ir/layout.ts';
import { Opcode } from '../../ir/opcode.ts';
import { AddressSpace, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { BuiltIn } from '../../spirv/enums.generated.ts';
import { tabulated } from '../../support/arrays.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { hasBufferAccess, hasScalars } from './address-model.ts';
import { accessArray, type ElementArray } from './array-access.ts';
import { joinPieces, pieceCount, splitIntoPieces } from './pieces.ts';
import { Space } from './spaces.ts';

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
  const index = builder.emit(Opcode.BuiltIn, builder.types.i32, [], BuiltIn.LocalInvocationIndex);
  const zero = builder.and(builder.mul(index, builder.add(index, 1)), 1);
  return builder.add(address, builder.resize(zero, address.type));
}

/** For a device that has no narrower access. */
function accessWords(builder: Builder, access: Instruction, address: Value): Value | undefined {
  const { i32 } = builder.types;
  const start = builder.and(address, -4);
  const words: ElementArray = {
    group: { space: Space.Device, granule: 1 },
    element: i32,
    elementBytes: 4,
    granule: 1,
    elementPointer: (_, index) =>
      pointerTo(builder, i32, builder.add(start, builder.resize(builder.shl(index, 2), address.type))),
  };
  return accessArray(builder, words, access, builder.and(builder.resize(address, i32), 3));
}

/** Gives the value read, if any. */
export function accessDevice(
  builder: Builder,
  access: Instruction,
  address: Value,
  environment: TargetEnvironment,
): Value | undefined {
  const type = accessedType(access);
  const { op, align, operands } = access;
  if (op === Opcode.Spirv) {
    return builder.append(access.copy(access.type, [pointerTo(builder, type, address), ...operands.slice(1)]));
  }
  // Vulkan has no access that is less aligned than its scalars.
  const whole = hasScalars(environment, type) ? type : scalarOf(type);
  const piece = align * 8 < scalarBits(type) ? builder.types.int(align * 8) : whole;
  if (!hasBufferAccess(environment, piece)) return accessWords(builder, access, address);
  const accessAt = (place: number, result: Type, ...stored: Value[]): Value => {
    const offset = (place * scalarBits(piece)) / 8;
    const part = access.copy(result, [...stored, pointerTo(builder, piece, builder.add(address, offset))]);
    part.align = alignmentAt(align, offset);
    return builder.append(part);
  };
  if (op === Opcode.Load) {
    const pieces = tabulated(pieceCount(type, piece), (place) => accessAt(place, piece));
    return joinPieces(builder, pieces, type);
  }
  for (const [place, value] of splitIntoPieces(builder, operands[0], piece).entries())
    accessAt(place, access.type, value);
  return undefined;
}
