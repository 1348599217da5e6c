// OpenCL C's memory orders, scopes and fence flags, beside SPIR-V's.
import { AddressSpace } from '../../ir/type.ts';
import { MemorySemantics, Scope } from '../../spirv/enums.generated.ts';

export enum MemoryOrder {
  Relaxed,
  Consume,
  Acquire,
  Release,
  AcquireRelease,
  SequentiallyConsistent,
}

/** By `memory_order`. */
export const ORDER_SEMANTICS: readonly MemorySemantics[] = [
  MemorySemantics.Relaxed,
  MemorySemantics.Acquire,
  MemorySemantics.Acquire,
  MemorySemantics.Release,
  MemorySemantics.AcquireRelease,
  MemorySemantics.SequentiallyConsistent,
];

export const ORDER_BITS = 0x1e;

/** By `memory_scope`. */
export const SCOPES: readonly Scope[] = [
  Scope.Invocation,
  Scope.Workgroup,
  Scope.Device,
  Scope.CrossDevice,
  Scope.Subgroup,
];

/** By bit of `cl_mem_fence_flags`. */
export const FENCE_SEMANTICS: readonly MemorySemantics[] = [
  MemorySemantics.WorkgroupMemory,
  MemorySemantics.CrossWorkgroupMemory,
  MemorySemantics.ImageMemory,
];

/** The memory that an atomic operation on this address space orders. */
export function storageSemantics(addressSpace: number): MemorySemantics {
  if (addressSpace === AddressSpace.Private) return MemorySemantics.Relaxed;
  if (addressSpace === AddressSpace.Local) return MemorySemantics.WorkgroupMemory;
  const alsoLocal = addressSpace === AddressSpace.Generic ? MemorySemantics.WorkgroupMemory : 0;
  return MemorySemantics.CrossWorkgroupMemory | alsoLocal;
}

/** OpenCL 1's atomics name no scope: they are atomic among all that can see the memory. */
export function legacyAtomicScope(addressSpace: number): Scope {
  return addressSpace === AddressSpace.Local ? Scope.Workgroup : Scope.Device;
}
