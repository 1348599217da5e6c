// How the playground calls clang. The build makes the same calls for the examples, and the page replays them.
import type { SourceLanguage } from '../../src/source/languages.ts';
import type { ClangCall, Toolchain } from '../../src/source/toolchain.ts';
import { SourceUnit, VALUE_NAMES } from '../../src/source/unit.ts';
import { EDITED } from '../problems.ts';

/** By `keyOf` the call. One that fails has no IR, and may be followed by another try. */
export type Recording = Record<string, { readonly ir?: string; readonly log: string }>;

export function sourceUnit(text: string, language: SourceLanguage, toolchain: Toolchain): SourceUnit {
  const files = new Map([[EDITED, text]]);
  return new SourceUnit({ file: EDITED, language, files, clangArguments: [VALUE_NAMES] }, toolchain);
}

export function keyOf({ flags, files }: ClangCall): string {
  return `${flags.join(' ')}\n${files?.get(EDITED)}`;
}
