// Splits SPIR-V text into words. Equal words get one number, so that a name is decoded and looked up only once.
import type { SourceText } from '../../support/source-text.ts';
import { WordBuffer } from '../words.ts';

export enum Char {
  Newline = 10,
  Space = 32,
  Bang = 33,
  Quote = 34,
  Percent = 37,
  Zero = 48,
  Semicolon = 59,
  Equals = 61,
  UpperA = 65,
  UpperO = 79,
  UpperZ = 90,
  Backslash = 92,
  LowerP = 112,
}

const ID_BYTES = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w.-]/.test(String.fromCharCode(byte))));

export class Lexer {
  /** The current word is `bytes[start…end]`; it is empty at the end of the text. */
  start = 0;
  end = 0;
  previousEnd = 0;
  /** The word's first byte. */
  first = 0;
  /** False at the end, at an opcode, and at an id that `=` follows. Line ends mean nothing in this format. */
  isOperand = false;
  private readonly source: SourceText;
  private readonly bytes: Uint8Array;
  private next: number;
  /** Start, end and hash of each distinct word, and an open-addressed table of one more than their numbers. */
  private readonly symbols = new WordBuffer();
  private slots = new Int32Array(1024);

  constructor(source: SourceText) {
    this.source = source;
    this.bytes = source.bytes;
    this.next = this.skipBlanks(0);
    this.advance();
  }

  get isAtEnd(): boolean {
    return this.start === this.bytes.length;
  }

  text(): string {
    return this.source.slice(this.start, this.end);
  }

  advance(): void {
    const { bytes, next: start } = this;
    const { length } = bytes;
    const first = start < length ? bytes[start] : 0;
    let at = start;
    if (first === Char.Quote) at = this.stringEnd(at);
    else while (at < length && bytes[at] > Char.Space && bytes[at] !== Char.Semicolon) at++;
    this.previousEnd = this.end;
    this.start = start;
    this.end = at;
    this.first = first;
    while (at < length && bytes[at] <= Char.Space) at++;
    if (at < length && bytes[at] === Char.Semicolon) at = this.skipBlanks(at);
    this.next = at;
    if (first === Char.Percent) this.isOperand = at === length || bytes[at] !== Char.Equals;
    else if (first !== Char.UpperO) this.isOperand = first !== 0;
    else
      this.isOperand = !(
        bytes[start + 1] === Char.LowerP &&
        bytes[start + 2] >= Char.UpperA &&
        bytes[start + 2] <= Char.UpperZ
      );
  }

  isIdName(): boolean {
    for (let at = this.start + 1; at < this.end; at++) if (!ID_BYTES[this.bytes[at]]) return false;
    return this.end > this.start + 1;
  }

  /** The value of a short decimal without a leading zero, else -1. */
  smallNumber(from: number = this.start): number {
    const { bytes, end } = this;
    if (end === from || end - from > 9 || (bytes[from] === Char.Zero && end - from > 1)) return -1;
    let value = 0;
    for (let at = from; at < end; at++) {
      const digit = bytes[at] - Char.Zero;
      if (digit < 0 || digit > 9) return -1;
      value = value * 10 + digit;
    }
    return value;
  }

  /** The bytes between the quotes, without the backslashes that escape. */
  stringBytes(): number[] {
    const { bytes } = this;
    const content: number[] = [];
    for (let at = this.start + 1; at < this.end - 1; at++)
      content.push(bytes[bytes[at] === Char.Backslash ? ++at : at]);
    return content;
  }

  /** The word's number. Numbers count up from 0 in order of first use. */
  symbol(): number {
    const { slots, symbols, bytes, end } = this;
    let hash = 0;
    for (let at = this.start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
    hash >>>= 2;
    const mask = slots.length - 1;
    let slot = hash & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      if (this.isSymbol(slots[slot] - 1, hash)) return slots[slot] - 1;
    }
    const symbol = symbols.length / 3;
    symbols.word(this.start);
    symbols.word(this.end);
    symbols.word(hash);
    slots[slot] = symbol + 1;
    if (symbol * 2 > mask) this.growSlots();
    return symbol;
  }

  refuse(message: string): never {
    return this.source.refuse(this.start, message);
  }

  private isSymbol(symbol: number, hash: number): boolean {
    const { bytes, start, end } = this;
    const { words } = this.symbols;
    const other = words[symbol * 3];
    if (words[symbol * 3 + 2] !== hash || words[symbol * 3 + 1] - other !== end - start) return false;
    for (let at = start; at < end; at++) if (bytes[at] !== bytes[other + at - start]) return false;
    return true;
  }

  private growSlots(): void {
    const slots = new Int32Array(this.slots.length * 4);
    const mask = slots.length - 1;
    for (let symbol = 0; symbol * 3 < this.symbols.length; symbol++) {
      let slot = this.symbols.words[symbol * 3 + 2] & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = symbol + 1;
    }
    this.slots = slots;
  }

  private skipBlanks(from: number): number {
    const { bytes } = this;
    for (let at = from; at < bytes.length; at++) {
      if (bytes[at] === Char.Semicolon) while (at < bytes.length && bytes[at] !== Char.Newline) at++;
      else if (bytes[at] > Char.Space) return at;
    }
    return bytes.length;
  }

  private stringEnd(opening: number): number {
    const { bytes } = this;
    for (let at = opening + 1; at < bytes.length; at++) {
      if (bytes[at] === Char.Quote) return at + 1;
      if (bytes[at] === Char.Backslash) at++;
    }
    return this.source.refuse(opening, 'the string has no closing quote');
  }
}
