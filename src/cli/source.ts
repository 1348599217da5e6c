// Kernel source that a command names.
import { normalize } from 'node:path';
import { type Compiled, type CompileIr, compileUnits } from '../source/compile-units.ts';
import { languageOf, type SourceLanguage } from '../source/languages.ts';
import { nodeToolchain, type ToolchainOptions } from '../source/node/toolchain.ts';
import type { Source } from '../source/translate.ts';
import { SourceUnit } from '../source/unit.ts';
import { resolveTarget, type TargetChoice } from '../target/resolve.ts';
import { withProgress } from './progress.ts';

export type ClangOptions = Omit<ToolchainOptions, 'onProgress'> &
  Pick<Source, 'clangArguments' | 'kernels' | 'debugInfo'>;

export function sourceUnitOf(file: string, options: ClangOptions): SourceUnit {
  const { clangArguments, kernels, debugInfo } = options;
  const toolchain = nodeToolchain(options);
  return new SourceUnit(
    { file, language: languageOf(file) as SourceLanguage, clangArguments, kernels, debugInfo },
    { ...toolchain, runClang: (call) => withProgress(`running clang on ${file}`, () => toolchain.runClang(call)) },
  );
}

/** Files that are not source go to `compileIr` as they are. */
export async function compileSourceFiles(
  paths: readonly string[],
  contents: readonly Uint8Array[],
  options: ClangOptions & TargetChoice,
  compileIr: CompileIr,
): Promise<Compiled & { readonly filesRead: readonly string[] }> {
  const inputs = paths.map((path, index) => (languageOf(path) ? sourceUnitOf(path, options) : contents[index]));
  const compiled = await compileUnits(inputs, resolveTarget(options), compileIr);
  const named = [...paths, ...inputs.flatMap((input) => (input instanceof SourceUnit ? [...input.filesRead] : []))];
  return { ...compiled, filesRead: [...new Set(named.map((path) => normalize(path)))] };
}
