// Gives errors that arise after clang their place in the source, and not in IR that the user never sees.
import { existsSync, readFileSync } from 'node:fs';
import { normalize } from 'node:path';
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

/** Line tables would slow every compilation, so only one that has failed is repeated with them. */
export async function withSourcePlaces(
  options: ClangOptions,
  compile: (options: ClangOptions) => Promise<Uint8Array>,
): Promise<Uint8Array> {
  try {
    return await compile(options);
  } catch (error) {
    if (!(error instanceof VoluteError) || !error.diagnostics.some((each) => each.function)) throw error;
    const clangArguments = [...(options.clangArguments ?? []), ...LINE_TABLES];
    const placed: unknown = await compile({ clangArguments }).catch((again: unknown) => again);
    const isPlaced = placed instanceof VoluteError && placed.diagnostics.some(({ origin }) => origin);
    throw isPlaced ? new VoluteError(placed.diagnostics.map(placedAtOrigin)) : error;
  }
}
