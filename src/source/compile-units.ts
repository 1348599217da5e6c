// Gives errors and warnings that arise after clang their place in the source, and not in IR that the user never sees.
import type { CompileResult } from '../api/result.ts';
import { type Diagnostic, VoluteError } from '../support/diagnostic.ts';
import type { TargetEnvironment } from '../target/environment.ts';
import { LINE_TABLES, SourceUnit } from './unit.ts';

export type Compiled = Required<Pick<CompileResult, 'binary' | 'warnings'>>;

/** Takes the IR of each input. */
export type CompileIr = (inputs: readonly Uint8Array[]) => Compiled | Promise<Compiled>;

function placedAtOrigin({ origin, ...diagnostic }: Diagnostic, unit: SourceUnit | undefined): Diagnostic {
  if (!origin) return diagnostic;
  const file = origin.file.replace(/^(\.\/)+/, '');
  const sourceLine = unit
    ?.readText(file)
    ?.replace(/^\uFEFF/, '')
    .split(/\r?\n/)[origin.line - 1];
  return { ...diagnostic, ...origin, file, ...(sourceLine && { sourceLine }) };
}

/** Line tables would slow every compilation, so only one that has something to report is repeated with them. */
export async function compileUnits(
  inputs: readonly (SourceUnit | Uint8Array)[],
  environment: TargetEnvironment,
  compileIr: CompileIr,
): Promise<Compiled> {
  const translateAll = (
    flags?: readonly string[],
  ): Promise<{ bitcode: Uint8Array; warnings: readonly Diagnostic[] }[]> =>
    Promise.all(
      inputs.map((input) =>
        input instanceof SourceUnit ? input.translateFor(environment, flags) : { bitcode: input, warnings: [] },
      ),
    );
  const withLines = async (): Promise<Compiled> =>
    compileIr((await translateAll(LINE_TABLES)).map(({ bitcode }) => bitcode));
  const unit = inputs.find((input) => input instanceof SourceUnit);
  const placed = (diagnostics: readonly Diagnostic[]): Diagnostic[] =>
    diagnostics.map((each) => placedAtOrigin(each, unit));
  const translations = await translateAll();
  const clangWarnings = translations.flatMap(({ warnings }) => warnings);
  let compiled: Compiled;
  try {
    compiled = await compileIr(translations.map(({ bitcode }) => bitcode));
  } catch (error) {
    if (!(error instanceof VoluteError)) throw error;
    const again =
      error.diagnostics.some((each) => each.function) && (await withLines().catch((other: unknown) => other));
    const isPlaced = again instanceof VoluteError && again.diagnostics.some(({ origin }) => origin);
    throw new VoluteError([...(isPlaced ? placed(again.diagnostics) : error.diagnostics), ...clangWarnings]);
  }
  const later = compiled.warnings.length > 0 ? placed((await withLines()).warnings) : [];
  // clang copies the body of a kernel, and of a function that it inlines.
  const byPlace = new Map(later.toReversed().map((warning) => [`${warning.file}:${warning.line}`, warning]));
  return { binary: compiled.binary, warnings: [...clangWarnings, ...[...byPlace.values()].reverse()] };
}
