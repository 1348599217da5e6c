import { requireBytes } from './bytes.ts';
import { type Place, refuse } from './diagnostic.ts';
import { LIMITS } from './limits.ts';

const NEWLINE = 10;

/** UTF-8 input for a lexer that scans bytes. Lines are counted only when there is an error to place. */
export class SourceText {
  readonly file: string;
  /** Without a byte-order mark. */
  readonly bytes: Uint8Array;
  private readonly decoder = new TextDecoder();
  private lineStarts: number[] | undefined;

  constructor(input: string | Uint8Array, file: string) {
    const bytes = typeof input === 'string' ? new TextEncoder().encode(input) : requireBytes(input);
    this.file = file;
    this.bytes = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;
    this.lineStarts = undefined;
  }

  slice(start: number, end: number): string {
    this.checkTokenLength(start, end);
    return this.decoder.decode(this.bytes.subarray(start, end));
  }

  checkTokenLength(start: number, end: number): void {
    if (end - start > LIMITS.tokenBytes) this.refuse(start, `this is over the limit of ${LIMITS.tokenBytes} bytes`);
  }

  /** File, line, column and line text of a byte offset. */
  placeOf(offset: number): Place {
    const starts = this.indexLines();
    let low = 0;
    for (let high = starts.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    const end = starts[low + 1] ?? this.bytes.length;
    if (end - starts[low] > LIMITS.tokenBytes)
      return { file: this.file, line: low + 1, column: offset - starts[low] + 1 };
    const sourceLine = this.slice(starts[low], end).replace(/\r?\n?$/, '');
    return { file: this.file, line: low + 1, column: this.slice(starts[low], offset).length + 1, sourceLine };
  }

  refuse(offset: number, message: string): never {
    return refuse(message, this.placeOf(offset));
  }

  private indexLines(): number[] {
    if (this.lineStarts) return this.lineStarts;
    const starts = [0];
    for (let at = this.bytes.indexOf(NEWLINE); at >= 0; at = this.bytes.indexOf(NEWLINE, at + 1)) starts.push(at + 1);
    this.lineStarts = starts;
    return starts;
  }
}
