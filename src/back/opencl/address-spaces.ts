// Address spaces as storage classes, and the casts between pointers.
import type { GlobalVariable } from '../../ir/module.ts';
import { unsupported } from '../../ir/problem.ts';
import { AddressSpace } from '../../ir/type.ts';
import { Capability, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Needs } from '../../spirv/needs.ts';
import type { Registry } from '../../spirv/registry.ts';
import type { Id } from '../../spirv/words.ts';

/** By address space. */
const STORAGE_CLASSES: readonly (StorageClass | undefined)[] = [
  StorageClass.Function,
  StorageClass.CrossWorkgroup,
  StorageClass.UniformConstant,
  StorageClass.Workgroup,
  StorageClass.Generic,
  StorageClass.DeviceOnlyALTERA,
  StorageClass.HostOnlyALTERA,
  StorageClass.Input,
  undefined,
  StorageClass.CodeSectionINTEL,
];

function isUnifiedMemory(storage: StorageClass): boolean {
  return storage === StorageClass.DeviceOnlyALTERA || storage === StorageClass.HostOnlyALTERA;
}

function castsToGeneric(storage: StorageClass): boolean {
  return (
    storage === StorageClass.Function || storage === StorageClass.Workgroup || storage === StorageClass.CrossWorkgroup
  );
}

/** Writes one cast, as an instruction or as a specialization constant. */
export type CastWriter = (op: Op, type: Id, operand: Id) => Id;

export class AddressSpaces {
  private readonly registry: Registry;
  private readonly needs: Needs;
  private readonly pointerBits: number;
  /** Where globals live in address space 0, a pointer to it may reach the stack or global memory: it is generic. */
  private readonly isDefaultGeneric: boolean;

  constructor(registry: Registry, needs: Needs, pointerBits: number, usedVariables: readonly GlobalVariable[]) {
    this.registry = registry;
    this.needs = needs;
    this.pointerBits = pointerBits;
    this.isDefaultGeneric = usedVariables.some(({ type }) => type.addressSpace === AddressSpace.Private);
  }

  get addressType(): Id {
    return this.registry.intType(this.pointerBits);
  }

  storageOf(addressSpace: number): StorageClass {
    if (addressSpace === AddressSpace.Private && this.isDefaultGeneric) {
      this.needs.requireCapability(Capability.GenericPointer, 'a module with a global in address space 0');
      return StorageClass.Generic;
    }
    const storage = STORAGE_CLASSES[addressSpace] ?? unsupported(`OpenCL has no address space ${addressSpace}`);
    const isPlainGlobal = isUnifiedMemory(storage) && !this.needs.canUseCapability(Capability.USMStorageClassesALTERA);
    return isPlainGlobal ? StorageClass.CrossWorkgroup : storage;
  }

  /** Where the variable itself lies. */
  storageOfVariable({ type: { addressSpace } }: GlobalVariable): StorageClass {
    const isUnplaced = addressSpace === AddressSpace.Private || addressSpace === AddressSpace.Generic;
    return isUnplaced ? StorageClass.CrossWorkgroup : this.storageOf(addressSpace);
  }

  /** From any pointer type to any other, in as many steps as it takes. */
  cast(pointer: Id, from: Id, to: Id, write: CastWriter): Id {
    if (from === to) return pointer;
    const [source, sourcePointee] = this.partsOf(from);
    const [target, targetPointee] = this.partsOf(to);
    if (source === target) return write(Op.Bitcast, to, pointer);
    const next = nextStorage(source, target);
    const op = castBetween(source, next);
    if (op === undefined) {
      const type = this.registry.pointerType(next, targetPointee);
      const moved = write(Op.ConvertUToPtr, type, write(Op.ConvertPtrToU, this.addressType, pointer));
      return this.cast(moved, type, to, write);
    }
    const type = this.registry.pointerType(next, sourcePointee);
    return this.cast(write(op, type, pointer), type, to, write);
  }

  private partsOf(pointerType: Id): readonly number[] {
    return this.registry.definition(pointerType)?.operands ?? [];
  }
}

/** Generic memory is the hub for the stack, local and global memory; global memory is the hub for the rest. */
function nextStorage(source: StorageClass, target: StorageClass): StorageClass {
  if (castBetween(source, target) !== undefined) return target;
  if (source === StorageClass.CodeSectionINTEL || target === StorageClass.CodeSectionINTEL) return target;
  if (source === StorageClass.CrossWorkgroup) return castsToGeneric(target) ? StorageClass.Generic : target;
  return castsToGeneric(source) ? StorageClass.Generic : StorageClass.CrossWorkgroup;
}

/** Undefined where only the address as an integer leads from one to the other. */
function castBetween(source: StorageClass, target: StorageClass): Op | undefined {
  if (target === StorageClass.Generic && castsToGeneric(source)) return Op.PtrCastToGeneric;
  if (source === StorageClass.Generic && castsToGeneric(target)) return Op.GenericCastToPtr;
  if (target === StorageClass.CrossWorkgroup && isUnifiedMemory(source)) return Op.PtrCastToCrossWorkgroupALTERA;
  if (source === StorageClass.CrossWorkgroup && isUnifiedMemory(target)) return Op.CrossWorkgroupCastToPtrALTERA;
  return undefined;
}
