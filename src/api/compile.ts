import { compileKernel } from '../kernel/index.ts';
import { readModule } from '../llvm/read.ts';
import { lowerAbi } from '../passes/abi/lower-abi.ts';
import { reflect } from '../reflect/index.ts';
import type { Reflection } from '../target/reflection.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';
import { compileVulkan } from '../vulkan/index.ts';
import { checkModule, compileModule } from './pipeline.ts';

export interface CompileOptions extends TargetChoice {
  /** The input's name in diagnostics. */
  readonly file?: string;
  /** Applies clang's calling convention first, for IR that passes aggregates by value. */
  readonly lowerAbi?: boolean;
}

export interface CompileResult {
  /** The SPIR-V module. */
  readonly binary: Uint8Array;
  readonly reflection: Reflection;
}

/** Compiles LLVM IR, as text or bitcode. Throws `VoluteError` if the input is refused. */
export function compile(input: string | Uint8Array, options: CompileOptions = {}): CompileResult {
  const environment = resolveTarget(options);
  const module = checkModule(readModule(input, options.file ?? '<input>'));
  if (options.lowerAbi) lowerAbi(module);
  const binary = compileModule(module, environment, environment.api === 'vulkan' ? compileVulkan : compileKernel);
  let reflection: Reflection | undefined;
  return {
    binary,
    get reflection(): Reflection {
      reflection ??= reflect(binary);
      return reflection;
    },
  };
}
