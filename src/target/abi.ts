// How an entry point and its arguments meet the host, for modules whose arguments become bound variables.
import type { StorageClass } from '../spirv/enums.generated.ts';

export interface InterfaceVariableAbi {
  readonly descriptorSet: number;
  readonly binding: number;
  /** A scalar needs one. A pointer has its own, and must not be given another. */
  readonly storageClass?: StorageClass;
}

export interface EntryPointAbi {
  /** Becomes LocalSize. */
  readonly workGroupSize?: readonly number[];
  /** Becomes SubgroupSize. */
  readonly subgroupSize?: number;
  /** The width in bits of the floats for which SignedZeroInfNanPreserve is asked. */
  readonly targetWidth?: number;
}

/** Set 0, at the argument's index. */
export function defaultInterfaceVariableAbi(argumentIndex: number, storageClass?: StorageClass): InterfaceVariableAbi {
  return { descriptorSet: 0, binding: argumentIndex, storageClass };
}
