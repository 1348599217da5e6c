import type { Reflection } from '../target/reflection.ts';
import { reflect } from '../tools/reflect/index.ts';

export interface CompileResult {
  /** The SPIR-V module. */
  readonly binary: Uint8Array;
  readonly reflection: Reflection;
}

/** The reflection is read from the binary when it is first asked for. */
export function resultOf(binary: Uint8Array): CompileResult {
  let reflection: Reflection | undefined;
  return {
    binary,
    get reflection(): Reflection {
      reflection ??= reflect(binary);
      return reflection;
    },
  };
}
