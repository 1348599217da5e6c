import type { GlobalValue } from '../ir/module.ts';
import { CallingConvention } from '../ir/opcode.ts';
import { Op } from '../spirv/enums.generated.ts';
import type { SpirvModule } from '../spirv/module.ts';

/**
 * In an OpenCL module, an OpString of this and a name says that other modules may define the same, and any one will
 * do. It stands in for the linkage LinkOnceODR, which few drivers take and which no entry point can have.
 */
export const MERGEABLE_PREFIX = 'volute.mergeable:';

export function mergeableNames(module: SpirvModule): Set<string> {
  const strings = module.all(Op.String).map((at) => module.string(at + 2));
  return new Set(
    strings.flatMap((text) => (text.startsWith(MERGEABLE_PREFIX) ? text.slice(MERGEABLE_PREFIX.length) : [])),
  );
}

/** Whether several modules may define it. For CUDA, clang gives the instance of a kernel template external linkage. */
export function isMergeable(global: GlobalValue): boolean {
  const isKernel =
    global.kind === 'function' && (global.isKernel || global.callingConvention === CallingConvention.PtxKernel);
  return global.linkage !== 'external' || (isKernel && /^_Z.*I.+Ev./.test(global.name));
}
