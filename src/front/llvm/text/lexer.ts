// Cuts IR text into tokens, one at a time and from any offset.
import { LIMITS } from '../../../support/limits.ts';
import type { SourceText } from '../../../support/source-text.ts';

/** Punctuation has its character's code. */
export enum Token {
  End,
  Word,
  /** A word, number or string with a colon after it: a block's label, or a field's name. */
  Label,
  Local,
  Global,
  Comdat,
  /** `!name` or `!12`. */
  Metadata,
  /** `#12` or `#dbg_value`. */
  Hash,
  Summary,
  String,
  Integer,
  /** Any other literal that starts with a digit or a sign. */
  Float,
  Bang = 33,
  LeftParen = 40,
  RightParen = 41,
  Star = 42,
  Comma = 44,
  Less = 60,
  Equals = 61,
  Greater = 62,
  LeftBracket = 91,
  RightBracket = 93,
  LeftBrace = 123,
  Bar = 124,
  RightBrace = 125,
}

enum Char {
  Newline = 10,
  Return = 13,
  Space = 32,
  Quote = 34,
  Plus = 43,
  Minus = 45,
  Slash = 47,
  Zero = 48,
  Nine = 57,
  Colon = 58,
  Semicolon = 59,
  Backslash = 92,
}

function characterTable(characters: string): Uint8Array {
  const table = new Uint8Array(256);
  for (let index = 0; index < characters.length; index++) table[characters.charCodeAt(index)] = 1;
  return table;
}

const IS_NAME = characterTable('-$._0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ');
const IS_HEX = characterTable('0123456789abcdefABCDEF');
const IS_PUNCTUATION = characterTable('()*,<=>[]{|}');
const SIGILS: Readonly<Record<string, Token>> = {
  '%': Token.Local,
  '@': Token.Global,
  $: Token.Comdat,
  '!': Token.Metadata,
  '#': Token.Hash,
  '^': Token.Summary,
};
const SIGIL_TOKENS = Uint8Array.from({ length: 256 }, (_, code) => SIGILS[String.fromCharCode(code)] ?? 0);

const CACHED_WORDS = 1024;
const LONGEST_CACHED_WORD = 64;

/** A value's name, or its number. */
export type Name = string | number;

export class Lexer {
  readonly source: SourceText;
  token = Token.End;
  start = 0;
  end = 0;
  /** Of a Word or a Float; else empty. */
  word = '';
  /** Of a Label, or of a token with a sigil. */
  name: Name = 0;
  /** Of an Integer; exact up to 2^53. */
  number = 0;
  startsLine = false;
  private readonly bytes: Uint8Array;
  /** Most words recur, so a string is made only for one that is not here. */
  private readonly recentWords = new Array<string>(CACHED_WORDS).fill('');
  private readonly decoder = new TextDecoder();
  private depth = 0;

  constructor(source: SourceText) {
    this.source = source;
    this.bytes = source.bytes;
  }

  fail(message: string, offset = this.start): never {
    return this.source.refuse(offset, message);
  }

  /** The current token as it is written. */
  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  expected(what: string): never {
    const found = this.token === Token.End ? 'the end of the file' : `'${this.text.slice(0, 40)}'`;
    return this.fail(`expected ${what}, found ${found}`);
  }

  seek(offset: number): void {
    this.end = offset;
    this.next();
  }

  /** Reads something that is defined elsewhere, and comes back. */
  detour<T>(offset: number, read: () => T): T {
    const { start, startsLine } = this;
    this.seek(offset);
    const result = read();
    this.seek(start);
    this.startsLine = startsLine;
    return result;
  }

  is(token: Token): boolean {
    return this.token === token;
  }

  accept(token: Token): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  expect(token: Token): void {
    if (!this.accept(token)) this.expected(`'${String.fromCharCode(token)}'`);
  }

  acceptWord(word: string): boolean {
    if (this.word !== word) return false;
    this.next();
    return true;
  }

  expectWord(word: string): void {
    if (!this.acceptWord(word)) this.expected(`'${word}'`);
  }

  /** The word's position among the choices. */
  takeChoice(choices: readonly string[], what: string): number {
    const index = choices.indexOf(this.word);
    if (index < 0) this.expected(what);
    this.next();
    return index;
  }

  takeName(token: Token, what: string): Name {
    const { name } = this;
    return this.accept(token) ? name : this.expected(what);
  }

  takeUnsigned(): number {
    const { number } = this;
    return number >= 0 && this.accept(Token.Integer) ? number : this.expected('a number that is not negative');
  }

  takeBytes(): Uint8Array {
    if (this.token !== Token.String) this.expected('a string');
    const bytes = this.unescape(this.start + 1, this.end - 1);
    this.next();
    return bytes;
  }

  takeString(): string {
    this.source.checkTokenLength(this.start, this.end);
    return this.decoder.decode(this.takeBytes());
  }

  /** Items between commas, after the opening bracket. */
  list<T>(close: Token, readItem: (index: number) => T): T[] {
    const items: T[] = [];
    if (this.accept(close)) return items;
    this.descend();
    do items.push(readItem(items.length));
    while (this.accept(Token.Comma));
    if (!this.accept(close)) this.expected(`',' or '${String.fromCharCode(close)}'`);
    this.ascend();
    return items;
  }

  descend(): void {
    if (++this.depth > LIMITS.nesting) this.fail(`this is nested more than ${LIMITS.nesting} deep`);
  }

  ascend(): void {
    this.depth--;
  }

  /** From an opening parenthesis, bracket or brace to the token after its partner. */
  skipBracketed(): void {
    const { bytes } = this;
    const open = this.token;
    const close = open === Token.LeftParen ? Token.RightParen : open + 2;
    let depth = 1;
    let at = this.end;
    while (depth > 0) {
      if (at >= bytes.length) this.fail(`this '${String.fromCharCode(open)}' is never closed`);
      const char = bytes[at];
      if (char === Char.Quote) at = this.stringEnd(at);
      else if (char === Char.Semicolon || char === Char.Slash) at = Math.max(this.commentEnd(at), at + 1);
      else {
        if (char === open) depth++;
        else if (char === close) depth--;
        at++;
      }
    }
    this.seek(at);
  }

  next(): void {
    const { bytes } = this;
    const at = this.skipBlanks(this.end);
    this.start = at;
    this.word = '';
    if (at >= bytes.length) {
      this.finish(Token.End, at);
      return;
    }
    const char = bytes[at];
    if (IS_PUNCTUATION[char]) this.finish(char, at + 1);
    else if (SIGIL_TOKENS[char]) this.scanSigil(SIGIL_TOKENS[char], at + 1);
    else if (char === Char.Quote) this.scanString(at);
    else if ((char >= Char.Zero && char <= Char.Nine) || char === Char.Minus || char === Char.Plus) this.scanNumber(at);
    else if (IS_NAME[char]) this.scanWord(Token.Word, at, this.nameEnd(at));
    else this.fail(`unexpected character ${JSON.stringify([...this.source.slice(at, at + 4)][0] ?? '')}`);
  }

  private finish(token: Token, end: number): void {
    this.token = token;
    this.end = end;
  }

  private skipBlanks(from: number): number {
    const { bytes } = this;
    this.startsLine = false;
    for (let at = from; at < bytes.length; ) {
      const char = bytes[at];
      if (char === Char.Space) at++;
      else if (char >= 9 && char <= Char.Return) {
        this.startsLine ||= char >= Char.Newline;
        at++;
      } else {
        const end = char === Char.Semicolon || char === Char.Slash ? this.commentEnd(at) : at;
        if (end === at) return at;
        at = end;
      }
    }
    return bytes.length;
  }

  /** Gives `start` if no comment begins there. */
  private commentEnd(start: number): number {
    const { bytes } = this;
    let at = start + 1;
    if (bytes[start] === Char.Semicolon) {
      while (at < bytes.length && bytes[at] !== Char.Newline && bytes[at] !== Char.Return) at++;
      return at;
    }
    if (bytes[at] !== Token.Star) return start;
    for (at += 2; at < bytes.length; at++) if (bytes[at] === Char.Slash && bytes[at - 1] === Token.Star) return at + 1;
    return this.fail('this comment is never closed', start);
  }

  private stringEnd(quote: number): number {
    return this.bytes.indexOf(Char.Quote, quote + 1) + 1 || this.fail('this string is never closed', quote);
  }

  private nameEnd(start: number): number {
    const { bytes } = this;
    let at = start;
    while (at < bytes.length && IS_NAME[bytes[at]]) at++;
    return at;
  }

  /** -1 unless the text is all digits. */
  private digitsValue(start: number, end: number): number {
    let value = start < end ? 0 : -1;
    for (let at = start; at < end; at++) {
      const digit = this.bytes[at] - Char.Zero;
      if (digit < 0 || digit > 9) return -1;
      value = value * 10 + digit;
    }
    return value;
  }

  private scanSigil(token: Token, start: number): void {
    if (this.bytes[start] === Char.Quote && token !== Token.Metadata) {
      this.finish(token, this.stringEnd(start));
      this.name = this.unescapedText(start + 1, this.end - 1);
      return;
    }
    let end = this.nameEnd(start);
    const number = this.digitsValue(start, end);
    if (token === Token.Metadata && this.bytes[end] === Char.Backslash) {
      while (this.bytes[end] === Char.Backslash) end = this.nameEnd(end + 1);
      this.name = this.unescapedText(start, end);
    } else if (end > start) this.name = number >= 0 ? number : this.asciiText(start, end);
    else if (token !== Token.Metadata) this.fail('a name must follow here');
    this.finish(end > start ? token : Token.Bang, end);
  }

  private scanString(quote: number): void {
    const end = this.stringEnd(quote);
    if (this.bytes[end] !== Char.Colon) this.finish(Token.String, end);
    else {
      this.name = this.unescapedText(quote + 1, end - 1);
      this.finish(Token.Label, end + 1);
    }
  }

  private scanNumber(start: number): void {
    const { bytes } = this;
    let end = this.nameEnd(start + 1);
    const isNegative = bytes[start] === Char.Minus;
    const value = this.digitsValue(isNegative ? start + 1 : start, end);
    if (value < 0) {
      if (bytes[end] === Char.Plus) end = this.nameEnd(end + 1);
      this.scanWord(Token.Float, start, end);
    } else if (bytes[end] === Char.Colon) {
      this.name = isNegative ? this.asciiText(start, end) : value;
      this.finish(Token.Label, end + 1);
    } else {
      this.number = isNegative ? 0 - value : value;
      this.finish(Token.Integer, end);
    }
  }

  private scanWord(token: Token, start: number, end: number): void {
    if (this.bytes[end] === Char.Colon) {
      this.name = this.asciiText(start, end);
      this.finish(Token.Label, end + 1);
    } else {
      this.word = this.asciiText(start, end);
      this.finish(token, end);
    }
  }

  private asciiText(start: number, end: number): string {
    const { bytes } = this;
    const length = end - start;
    if (length > LONGEST_CACHED_WORD) return this.source.slice(start, end);
    let hash = 0;
    for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + bytes[at]) | 0;
    const slot = hash & (CACHED_WORDS - 1);
    const recent = this.recentWords[slot];
    let same = 0;
    if (recent.length === length) while (same < length && recent.charCodeAt(same) === bytes[start + same]) same++;
    if (same === length) return recent;
    this.recentWords[slot] = Reflect.apply(String.fromCharCode, undefined, bytes.subarray(start, end));
    return this.recentWords[slot];
  }

  private unescapedText(start: number, end: number): string {
    this.source.checkTokenLength(start, end);
    return this.decoder.decode(this.unescape(start, end));
  }

  /** `\\` and `\` with two hexadecimal digits are the only escapes. */
  private unescape(start: number, end: number): Uint8Array {
    const text = this.bytes.subarray(start, end);
    if (!text.includes(Char.Backslash)) return text;
    const bytes = new Uint8Array(text.length);
    let count = 0;
    for (let at = 0; at < text.length; at++) {
      let byte = text[at];
      if (byte === Char.Backslash && text[at + 1] === Char.Backslash) at++;
      else if (byte === Char.Backslash && IS_HEX[text[at + 1]] && IS_HEX[text[at + 2]]) {
        byte = Number.parseInt(String.fromCharCode(text[at + 1], text[at + 2]), 16);
        at += 2;
      }
      bytes[count++] = byte;
    }
    return bytes.subarray(0, count);
  }
}
