// MLIR's atomics are AcquireRelease and name no memory, which Vulkan refuses. They get the memory that they access.
import { MemorySemantics, StorageClass } from '../../spirv/enums.generated.ts';
import { ORDERINGS } from '../dialect/memory.ts';
import { enumAttribute } from '../ir/attributes.ts';
import { ENUMS } from '../ir/enums.ts';
import { type Operation, walk } from '../ir/operation.ts';

function memoryOf(storage: StorageClass): MemorySemantics {
  if (storage === StorageClass.Image) return MemorySemantics.ImageMemory;
  const isShared = storage === StorageClass.Workgroup || storage === StorageClass.TaskPayloadWorkgroupEXT;
  return isShared ? MemorySemantics.WorkgroupMemory : MemorySemantics.UniformMemory;
}

export function completeAtomicSemantics(module: Operation): void {
  walk(module, (op) => {
    if (!op.definition || !op.name.includes('Atomic')) return;
    for (const { name, sort } of op.definition.attributes) {
      const semantics = sort === 'MemorySemantics' ? op.number(name) : undefined;
      if (!semantics || (semantics & ~ORDERINGS) !== 0) continue;
      const memory = memoryOf(op.typeOf<'pointer'>('pointer').storage);
      op.attributes.set(name, enumAttribute(ENUMS.MemorySemantics, semantics | memory));
    }
  });
}
