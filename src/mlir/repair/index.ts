// Requires a verified spirv.module. MLIR's conversions write some things that a shader may not hold; each is replaced
// by what it was meant to do. A module that is valid already stays as it is.
import { MemoryModel } from '../../spirv/enums.generated.ts';
import type { Operation } from '../ir/operation.ts';
import { completeAtomicSemantics } from './atomic-semantics.ts';
import { expandIsFinite } from './is-finite.ts';
import { foldLayoutCasts } from './layout-casts.ts';
import { splitVectorAccesses } from './vector-accesses.ts';

export function repairShader(module: Operation): void {
  if (module.number('memory_model') === MemoryModel.OpenCL) return;
  foldLayoutCasts(module);
  splitVectorAccesses(module);
  completeAtomicSemantics(module);
  expandIsFinite(module);
}
