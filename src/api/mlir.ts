// The `volute/mlir` entry point. Whatever is exported here must keep working in every later release.
import * as dialect from '../mlir/index.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';
import { type CompileResult, resultOf } from './result.ts';

export { type MlirOptions, type MlirResult, transformMlir } from '../mlir/index.ts';

export interface CompileMlirOptions extends TargetChoice {
  /** The input's name in diagnostics. */
  readonly file?: string;
}

/** Serializes a `spirv.module`. Without a target, the module's own requirements stand. Throws `VoluteError`. */
export function compileMlir(input: string | Uint8Array, options: CompileMlirOptions = {}): CompileResult {
  const { file = '<input>', target, extensions = [] } = options;
  // The default target is for kernels only, and this module may be a shader.
  const isNamed = target !== undefined || extensions.length > 0;
  const environment = isNamed ? resolveTarget({ ...options, target: target ?? 'spv1.6' }) : undefined;
  return resultOf(dialect.compileMlir(input, { file, environment }));
}

/** Any SPIR-V module as dialect text. Throws `VoluteError`. */
export function disassembleToMlir(binary: Uint8Array, { file = '<input>' }: { readonly file?: string } = {}): string {
  return dialect.disassembleToMlir(binary, file);
}
