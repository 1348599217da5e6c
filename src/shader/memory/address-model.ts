// How a kernel reaches the host's buffers, and which scalars the target can keep in memory.
import type { Module } from '../../ir/module.ts';
import { scalarBits, type Type } from '../../ir/type.ts';
import { Capability } from '../../spirv/enums.generated.ts';
import type { TargetEnvironment } from '../../target/environment.ts';

/**
 * `device`: a pointer into a buffer is a 64-bit device address, which is accessed as it is.
 * `binding`: each buffer is a descriptor, and `bindBuffers` finds the ones that an access may reach.
 */
export type AddressModel = 'device' | 'binding';

export function addressModelOf({ layout }: Module, environment: TargetEnvironment): AddressModel {
  const needed = [Capability.PhysicalStorageBufferAddresses, Capability.Int64];
  const hasAddresses = needed.every((capability) => environment.allowsCapability(capability));
  return hasAddresses && layout.pointerBits() === 64 ? 'device' : 'binding';
}

const INTEGERS: Readonly<Record<number, Capability>> = {
  8: Capability.Int8,
  16: Capability.Int16,
  64: Capability.Int64,
};

export const NARROW_BUFFER_ACCESS: Readonly<Record<number, Capability>> = {
  8: Capability.StorageBuffer8BitAccess,
  16: Capability.StorageBuffer16BitAccess,
};

/** Whether the target computes with the type's scalars. Floats that it lacks have become integers by now. */
export function hasScalars(environment: TargetEnvironment, type: Type): boolean {
  const isFloat = (type.kind === 'vector' ? type.element : type).kind === 'float';
  const capability = INTEGERS[scalarBits(type)];
  return isFloat || capability === undefined || environment.allowsCapability(capability);
}

/** Whether a buffer can be accessed in units as narrow as the type's scalars. */
export function hasBufferAccess(environment: TargetEnvironment, type: Type): boolean {
  const capability = NARROW_BUFFER_ACCESS[scalarBits(type)];
  return capability === undefined || environment.allowsCapability(capability);
}
