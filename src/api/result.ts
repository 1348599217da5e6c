import type { Diagnostic } from '../support/diagnostic.ts';
import type { Reflection } from '../target/reflection.ts';
import { reflect } from '../tools/reflect/index.ts';

export interface CompileResult {
  /** The SPIR-V module, or for WebGPU the UTF-8 bytes of its WGSL. */
  readonly binary: Uint8Array;
  readonly reflection: Reflection;
  /** Present if some code is compiled, but may not do what its author meant. */
  readonly warnings?: readonly Diagnostic[];
}

/** The reflection is read from the binary when it is first asked for. */
export function resultOf(binary: Uint8Array, warnings: readonly Diagnostic[] = []): CompileResult {
  let reflection: Reflection | undefined;
  return {
    binary,
    ...(warnings.length > 0 && { warnings }),
    get reflection(): Reflection {
      reflection ??= reflect(binary);
      return reflection;
    },
  };
}
