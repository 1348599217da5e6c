// Gives errors and warnings that arise after clang their place in the source, and not in IR that the user never sees.

import { existsSync, readFileSync } from 'node:fs';
import { normalize } from 'node:path';
import type { CompileResult } from '../api/result.ts';
import { type Diagnostic, VoluteError } from '../support/diagnostic.ts';
import type { ClangOptions } from './clang.ts';

/** File names stay as the user gave them, and warnings have been shown already. */
const LINE_TABLES = ['-gline-tables-only', '-fdebug-compilation-dir=.', '-w'];

function placedAtOrigin({ origin, ...diagnostic }: Diagnostic): Diagnostic {
  if (!origin) return diagnostic;
  // `#line` can name any file.
  const text = existsSync(origin.file) ? new TextDecoder().decode(readFileSync(origin.file)) : '';
  const sourceLine = text.split(/\r?\n/)[origin.line - 1];
  return { ...diagnostic, ...origin, file: normalize(origin.file), ...(sourceLine && { sourceLine }) };
}

export type Compiled = Required<Pick<CompileResult, 'binary' | 'warnings'>>;

/** Line tables would slow every compilation, so only one that has something to report is repeated with them. */
export async function withSourcePlaces(
  options: ClangOptions,
  compile: (options: ClangOptions) => Promise<Compiled>,
): Promise<Compiled> {
  const withLines = (): Promise<Compiled> =>
    compile({ clangArguments: [...(options.clangArguments ?? []), ...LINE_TABLES] });
  let compiled: Compiled;
  try {
    compiled = await compile(options);
  } catch (error) {
    if (!(error instanceof VoluteError) || !error.diagnostics.some((each) => each.function)) throw error;
    const placed: unknown = await withLines().catch((again: unknown) => again);
    const isPlaced = placed instanceof VoluteError && placed.diagnostics.some(({ origin }) => origin);
    throw isPlaced ? new VoluteError(placed.diagnostics.map(placedAtOrigin)) : error;
  }
  if (compiled.warnings.length === 0) return compiled;
  // clang copies the body of a kernel, and of a function that it inlines.
  const placed = (await withLines()).warnings.map(placedAtOrigin);
  const byPlace = new Map(placed.toReversed().map((warning) => [`${warning.file}:${warning.line}`, warning]));
  return { ...compiled, warnings: [...byPlace.values()].reverse() };
}
