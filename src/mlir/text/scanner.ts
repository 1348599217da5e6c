// Reads tokens on demand, since MLIR's grammar splits words by context: `4xf32` is three tokens in a shape.
import { LIMITS } from '../../support/limits.ts';
import { fail, type Report } from '../ir/failure.ts';

const WORD = /[A-Za-z_][\w$.]*/y;
const SUFFIX = /\d+|[A-Za-z_$.-][\w$.-]*/y;
const INTEGER = /0x[\dA-Fa-f]+|\d+/y;
const STRING_STOP = /["\\\n]/g;
const BRACKET_STOP = /->|\/\/|[<>()[\]{}"]/g;
const ESCAPES: Readonly<Record<string, number>> = { n: 10, t: 9, '"': 34, '\\': 92 };
const CLOSERS: Readonly<Record<string, string>> = { '<': '>', '(': ')', '[': ']', '{': '}' };

/** Far above the digits of the widest integer; converting longer ones takes more than linear time. */
const MAX_DIGITS = 8192;

export class Scanner {
  readonly text: string;
  /** Where the next token starts. */
  at = 0;
  /** Where the last token ended: MLIR places "expected …" there. */
  previousEnd = 0;
  /** The operation whose custom form is being read, which errors then name. */
  customOp: string | undefined = undefined;
  private depth = 0;

  constructor(text: string) {
    this.text = text;
    this.moveTo(0);
  }

  /** The next token's first character, or nothing at the end. */
  get next(): string {
    return this.text.charAt(this.at);
  }

  /** Ends a token at `end`, and skips spaces and comments. */
  moveTo(end: number): void {
    const { text } = this;
    this.previousEnd = end;
    let at = end;
    for (;;) {
      const code = text.charCodeAt(at);
      if (code === 32 || code === 10 || code === 9) at++;
      else if (code === 47 && text.charCodeAt(at + 1) === 47) at = text.indexOf('\n', at) + 1 || text.length;
      else break;
    }
    this.at = at;
    const first = text.codePointAt(at) ?? 0;
    if (first > 126) fail(at, `unexpected character U+${first.toString(16).toUpperCase().padStart(4, '0')}`);
  }

  fail(message: string, offset: number = this.at, ...further: Report[]): never {
    return fail(offset, this.customOp ? `custom op '${this.customOp}' ${message}` : message, ...further);
  }

  expected(what: string): never {
    return fail(this.previousEnd || this.at, `expected ${what}`);
  }

  /** Bounds recursion. */
  nested<Result>(read: () => Result): Result {
    if (++this.depth > LIMITS.nesting) this.fail(`the input is nested more than ${LIMITS.nesting} deep`);
    const { customOp } = this;
    this.customOp = undefined;
    const result = read();
    this.customOp = customOp;
    this.depth--;
    return result;
  }

  /** `pattern` must be sticky. */
  peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? this.text.slice(this.at, pattern.lastIndex) : undefined;
  }

  match(pattern: RegExp): string | undefined {
    const token = this.peek(pattern);
    if (token !== undefined) this.moveTo(this.at + token.length);
    return token;
  }

  peekWord(): string | undefined {
    return this.peek(WORD);
  }

  /** Whether this keyword or punctuation comes next. */
  sees(token: string): boolean {
    return this.text.startsWith(token, this.at) && (this.peekWord() ?? token) === token;
  }

  accept(token: string): boolean {
    const isThere = this.sees(token);
    if (isThere) this.moveTo(this.at + token.length);
    return isThere;
  }

  expect(token: string, context = ''): void {
    if (!this.accept(token)) this.expected(`'${token}'${context}`);
  }

  word(): string {
    return this.match(WORD) ?? this.fail('expected valid keyword');
  }

  /** A name such as `%0` or `^bb1`, with its sigil. */
  prefixedName(): string {
    const start = this.at++;
    const suffix = this.match(SUFFIX) ?? this.fail(`invalid name after '${this.text[start]}'`, start);
    return this.text[start] + suffix;
  }

  symbolName(): string {
    if (this.next !== '@') this.fail("expected valid '@'-identifier for symbol name");
    this.at++;
    return this.sees('"')
      ? this.string()
      : (this.match(WORD) ?? this.fail("@ identifier expected to start with letter or '_'"));
  }

  /** Items up to a closing token, after the opening one has been read. */
  listUntil<Item>(closer: string, item: () => Item, context = ''): Item[] {
    if (this.accept(closer)) return [];
    const items = this.list(item);
    if (!this.accept(closer)) this.expected(closer === ']' ? `',' or ']'${context}` : `'${closer}'${context}`);
    return items;
  }

  /** One or more items. */
  list<Item>(item: () => Item): Item[] {
    const items = [item()];
    while (this.accept(',')) items.push(item());
    return items;
  }

  toBigInt(digits: string): bigint {
    return digits.length > MAX_DIGITS ? this.fail('integer value too large', this.previousEnd) : BigInt(digits);
  }

  bigInteger(what = 'expected integer value'): bigint {
    const isNegative = this.accept('-');
    const value = this.toBigInt(this.match(INTEGER) ?? this.fail(what));
    return isNegative ? -value : value;
  }

  /** One that fits 32 bits, signed or not. */
  integer(what?: string): number {
    const start = this.at;
    const value = Number(this.bigInteger(what));
    return value < -(2 ** 31) || value >= 2 ** 32 ? this.fail('integer value too large', start) : value;
  }

  string(): string {
    if (this.next !== '"') this.fail('expected string');
    const start = this.at;
    const end = this.stringEnd(start);
    this.moveTo(end);
    // A run of escapes is decoded as one, since each may be a byte of a longer character.
    return this.text.slice(start + 1, end - 1).replace(/(?:\\(?:[\dA-Fa-f]{2}|.)){1,4096}/g, (run) => {
      const byteOf = ([, code]: string[]): number =>
        code.length === 2
          ? Number.parseInt(code, 16)
          : (ESCAPES[code] ?? this.fail('unknown escape in string literal', start));
      const bytes = Uint8Array.from(run.matchAll(/\\([\dA-Fa-f]{2}|.)/g), byteOf);
      return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
    });
  }

  /** The text from the opening bracket that comes next to the one that closes it. */
  balanced(): string {
    const start = this.at;
    const open: string[] = [];
    let at = start;
    do {
      BRACKET_STOP.lastIndex = at;
      const found = BRACKET_STOP.exec(this.text) ?? this.fail(`unbalanced '${this.text[start]}'`, start);
      const [token] = found;
      at = found.index + token.length;
      if (token === '"') at = this.stringEnd(found.index);
      else if (token === '//') at = this.text.indexOf('\n', at) + 1 || this.text.length;
      // Affine sets compare with `>=` and `<=`.
      else if (token === '->' || (this.text[at] === '=' && '<>'.includes(token))) continue;
      else if (token in CLOSERS) open.push(CLOSERS[token]);
      else if (open.pop() !== token) this.fail(`unbalanced '${token}'`, found.index);
    } while (open.length > 0);
    this.moveTo(at);
    return this.text.slice(start, at);
  }

  private stringEnd(start: number): number {
    STRING_STOP.lastIndex = start + 1;
    for (let found = STRING_STOP.exec(this.text); found && found[0] !== '\n'; found = STRING_STOP.exec(this.text)) {
      if (found[0] === '"') return found.index + 1;
      STRING_STOP.lastIndex++;
    }
    return this.fail(`expected '"' in string literal`, start);
  }
}
