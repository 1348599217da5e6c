// The physical layout of a module: header, strings, and a growable run of words.
import { refuse } from '../support/diagnostic.ts';
import { LIMITS } from '../support/limits.ts';
import type { Version } from './version.ts';

export type Id = number;

export const MAGIC = 0x07230203;
export const HEADER_WORDS = 5;
export const MAX_INSTRUCTION_WORDS = 0xffff;

const ENCODER = new TextEncoder();
/** An array costs more to make than to fill, and most sections of a small module stay empty or short. */
const NO_WORDS = new Uint32Array(0);
const FIRST_WORDS = 512;

export function stringWords(text: string): Uint32Array {
  const buffer = new WordBuffer();
  buffer.string(text);
  return buffer.view();
}

/** The offset after the string that starts at `start`; past `end` if it is not closed. */
export function stringEnd(words: Uint32Array, start: number, end: number): number {
  let at = start;
  while (at < end && !((words[at] - 0x01010101) & ~words[at] & 0x80808080)) at++;
  return at + 1;
}

export class WordBuffer {
  /** Replaced as the buffer grows; the first `length` are in use. */
  words: Uint32Array = NO_WORDS;
  length = 0;

  word(word: number): void {
    this.reserve(1)[this.length++] = word;
  }

  list(words: ArrayLike<number>): void {
    const own = this.reserve(words.length);
    for (let index = 0; index < words.length; index++) own[this.length++] = words[index];
  }

  /** UTF-8, with a closing zero byte, padded to whole words. A zero inside would end it early, so it becomes `_`. */
  string(text: string): void {
    this.reserve(text.length + 1);
    const bytes = new Uint8Array(this.words.buffer, this.length * 4);
    const { written } = ENCODER.encodeInto(text.replaceAll('\0', '_'), bytes);
    for (let at = written; at <= (written | 3); at++) bytes[at] = 0;
    this.length += (written >> 2) + 1;
  }

  append(words: Uint32Array): void {
    this.reserve(words.length);
    this.words.set(words, this.length);
    this.length += words.length;
  }

  view(): Uint32Array {
    return this.words.subarray(0, this.length);
  }

  /** Gives `words`, with room for that many more. */
  reserve(count: number): Uint32Array {
    return this.length + count <= this.words.length ? this.words : this.grow(count);
  }

  private grow(count: number): Uint32Array {
    const grown = new Uint32Array(Math.max(this.length + count, this.words.length * 4, FIRST_WORDS));
    grown.set(this.words);
    this.words = grown;
    return grown;
  }
}

/** A little-endian binary of the instructions in `parts`. The generator word is 0, which stands for no registered tool. */
export function writeModule(version: Version, bound: number, parts: readonly Uint32Array[]): Uint8Array {
  if (bound > LIMITS.idBound) refuse(`the module needs ${bound} ids, over the limit of ${LIMITS.idBound}`);
  const words = new Uint32Array(parts.reduce((sum, part) => sum + part.length, HEADER_WORDS));
  words.set([MAGIC, version, 0, bound, 0]);
  let at = HEADER_WORDS;
  for (const part of parts) {
    words.set(part, at);
    at += part.length;
  }
  return new Uint8Array(words.buffer);
}
