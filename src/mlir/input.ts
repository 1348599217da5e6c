// MLIR input as text, cut into chunks, with the way from a report's offset to its place in the file.

import { requireBytes } from '../support/bytes.ts';
import { type Diagnostic, refuse } from '../support/diagnostic.ts';
import { foreignFormat } from '../support/foreign-format.ts';
import { LIMITS } from '../support/limits.ts';
import { SourceText } from '../support/source-text.ts';
import type { Report } from './ir/failure.ts';

export const SPLIT_MARKER = '// -----';

/** What a string can hold, with room to spare. */
const MAX_INPUT_BYTES = 2 ** 28;

export class Chunk {
  readonly text: string;
  readonly file: string;
  /** The file's line on which the chunk starts. */
  readonly firstLine: number;
  private source: SourceText | undefined;

  constructor(text: string, file: string, firstLine: number) {
    this.text = text;
    this.file = file;
    this.firstLine = firstLine;
    this.source = undefined;
  }

  diagnostic({ severity, message, offset }: Report): Diagnostic {
    this.source ??= new SourceText(this.text, this.file);
    const isAscii = this.source.bytes.length === this.text.length;
    const place = this.source.placeOf(isAscii ? offset : new TextEncoder().encode(this.text.slice(0, offset)).length);
    return { severity, message, ...place, line: (place.line ?? 1) + this.firstLine - 1 };
  }

  split(): Chunk[] {
    let line = this.firstLine;
    // A longer run of dashes is an ordinary comment.
    return this.text.split(new RegExp(`${SPLIT_MARKER}(?!-)`)).map((text) => {
      const chunk = new Chunk(text, this.file, line);
      line += text.split('\n').length - 1;
      return chunk;
    });
  }
}

function describeOtherFile(bytes: Uint8Array): string | undefined {
  if (bytes.length > MAX_INPUT_BYTES) return `the file is over the limit of ${MAX_INPUT_BYTES} bytes for MLIR`;
  const head = String.fromCharCode(...bytes.subarray(0, 4));
  if (head === 'ML\xefR') return 'the file is MLIR bytecode; print it as text with mlir-opt';
  if (head === 'BC\xc0\xde') return 'the file is LLVM bitcode, not MLIR';
  const format = foreignFormat(bytes, 'MLIR');
  return format === 'the file is empty' ? undefined : format;
}

export function readChunk(input: string | Uint8Array, file: string): Chunk {
  const other = typeof input === 'string' ? undefined : describeOtherFile(requireBytes(input));
  if (other) refuse(other, { file });
  if (input.length > LIMITS.mlirBytes) refuse(`MLIR is limited to ${LIMITS.mlirBytes} bytes`, { file });
  const text = typeof input === 'string' ? input.replace(/^\ufeff/, '') : new TextDecoder().decode(input);
  return new Chunk(text.replace(/\r\n?/g, '\n'), file, 1);
}
