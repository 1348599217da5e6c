// Cuts a module down to some of its kernels and what they reach, before any pass can refuse the rest.
import type { GlobalValue, IrFunction, Module } from '../ir/module.ts';
import { removeUnusedGlobals } from '../passes/optimize/unused-globals.ts';
import { refuse } from '../support/diagnostic.ts';
import { absence, answeringTo } from './builtins/source-names.ts';
import { entryPointsOf, HIP_MARK } from './dialect.ts';

/** Constructors must still run, and annotations and HIP's mark say what the rest means. */
function servesWholeModule({ name }: GlobalValue): boolean {
  return name.startsWith('llvm.global') || name.startsWith(HIP_MARK);
}

/** A name may stand for several: all instances of a template. `readBody` is called only for what is reached. */
export function selectKernels(module: Module, names: readonly string[], readBody: (fn: IrFunction) => void): void {
  const { file, namedMetadata } = module;
  const kernels = entryPointsOf(module);
  const chosen = new Set<GlobalValue>(
    names.flatMap((name) => {
      const found = answeringTo(kernels, name);
      return found.length > 0 ? found : refuse(absence(kernels, name, 'kernel'), { file });
    }),
  );
  const removed = new Set<unknown>([...module.functions, ...module.variables]);
  removeUnusedGlobals(module, (global) => chosen.has(global) || servesWholeModule(global), readBody);
  for (const global of [...module.functions, ...module.variables]) removed.delete(global);
  for (const [name, nodes] of namedMetadata) {
    namedMetadata.set(
      name,
      nodes.filter(({ operands }) => !removed.has(operands[0])),
    );
  }
}
