// Parses PTX statements. What a name or an instruction means is left to the caller.
import { unsupported } from '../../../ir/problem.ts';

export interface NameSyntax {
  readonly kind: 'name';
  readonly name: string;
  /** What follows a dot, as in `%tid.x` and `r.b0`; else empty. */
  readonly selector: string;
  /** `!p`. */
  readonly isNegated: boolean;
}

export type LiteralSyntax =
  | { readonly kind: 'integer'; readonly value: bigint }
  | { readonly kind: 'decimal'; readonly value: number }
  /** `0f3F800000`, or a double after `0d`. */
  | { readonly kind: 'encoded'; readonly value: bigint; readonly bits: number };

export type OperandSyntax =
  | NameSyntax
  | LiteralSyntax
  | { readonly kind: 'vector'; readonly items: readonly OperandSyntax[] }
  /** The destinations `d|p`. */
  | { readonly kind: 'pair'; readonly items: readonly OperandSyntax[] }
  | { readonly kind: 'address'; readonly base: OperandSyntax; readonly offset: bigint };

export interface InstructionSyntax {
  readonly kind: 'instruction';
  readonly guard: NameSyntax | undefined;
  /** The name with its modifiers, such as `add.rn.f32`. */
  readonly mnemonic: string;
  readonly operands: readonly OperandSyntax[];
}

export type Statement =
  | InstructionSyntax
  | { readonly kind: 'registers'; readonly type: string; readonly names: readonly string[] }
  | { readonly kind: 'label'; readonly name: string }
  | { readonly kind: 'open' | 'close' };

const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|"[^"]*"|0[xXfFdDbB][\da-fA-F]+U?|\d+\.?\d*(?:[eE][-+]?\d+)?U?|[%$\w][$\w]*|\.\w+(?:::\w+)*|<<|>>|\S/g;
const NAME = /^[%$a-zA-Z_]/;
const MOST_REGISTERS = 4096;
const DEEPEST_NESTING = 64;

type Arithmetic = (left: bigint, right: bigint) => bigint;

/** From the loosest binding to the tightest. */
const OPERATORS: readonly ReadonlyMap<string, Arithmetic>[] = [
  new Map([['|', (a, b) => a | b]]),
  new Map([['^', (a, b) => a ^ b]]),
  new Map([['&', (a, b) => a & b]]),
  new Map<string, Arithmetic>([
    ['<<', (a, b) => a << (b & 63n)],
    ['>>', (a, b) => a >> (b & 63n)],
  ]),
  new Map<string, Arithmetic>([
    ['+', (a, b) => a + b],
    ['-', (a, b) => a - b],
  ]),
  new Map<string, Arithmetic>([
    ['*', (a, b) => a * b],
    ['/', (a, b) => (b ? a / b : unsupported('a constant in inline PTX is divided by zero'))],
  ]),
];

function literalOf(token: string): LiteralSyntax | undefined {
  if (token === 'WARP_SZ') return { kind: 'integer', value: 32n };
  if (/^0(f[\da-f]{8}|d[\da-f]{16})$/i.test(token)) {
    return { kind: 'encoded', value: BigInt(`0x${token.slice(2)}`), bits: (token.length - 2) * 4 };
  }
  if (/^0[0-7]+U?$/.test(token)) return { kind: 'integer', value: BigInt(`0o${token.replace('U', '')}`) };
  if (/^(0x[\da-f]+|0b[01]+|\d+)U?$/i.test(token)) return { kind: 'integer', value: BigInt(token.replace('U', '')) };
  return /^\d/.test(token) && !Number.isNaN(Number(token)) ? { kind: 'decimal', value: Number(token) } : undefined;
}

class Parser {
  private readonly tokens: readonly string[];
  private position = 0;
  private depth = 0;

  constructor(text: string) {
    this.tokens = (text.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
  }

  statements(): Statement[] {
    const statements: Statement[] = [];
    while (this.next) {
      if (this.accept(';')) continue;
      if (this.accept('.pragma')) this.separated(() => this.position++);
      else statements.push(this.statement());
    }
    return statements;
  }

  /** Empty at the end. */
  private get next(): string {
    return this.tokens[this.position] ?? '';
  }

  private fail(expected: string): never {
    const context = this.tokens.slice(Math.max(this.position - 4, 0), this.position).join(' ');
    const place = `${context && ` after '${context}'`}, but found ${this.next ? `'${this.next}'` : 'the end'}`;
    return unsupported(`cannot parse inline PTX: expected ${expected}${place}`);
  }

  private accept(token: string): boolean {
    if (this.next !== token) return false;
    this.position++;
    return true;
  }

  private closedBy<T>(parse: () => T, token: string): T {
    if (++this.depth > DEEPEST_NESTING) this.fail('fewer brackets');
    const result = parse();
    this.depth--;
    return this.accept(token) ? result : this.fail(`'${token}'`);
  }

  private separated<T>(parse: () => T): T[] {
    const items = [parse()];
    while (this.accept(',')) items.push(parse());
    return items;
  }

  private identifier(what: string): string {
    return NAME.test(this.next) ? this.tokens[this.position++] : this.fail(what);
  }

  private modifiers(): string {
    let text = '';
    while (/^\.\w/.test(this.next)) text += this.tokens[this.position++];
    return text;
  }

  private statement(): Statement {
    if (this.accept('{')) return { kind: 'open' };
    if (this.accept('}')) return { kind: 'close' };
    if (this.accept('.reg')) {
      const type = this.modifiers().slice(1);
      return { kind: 'registers', type, names: this.closedBy(() => this.separated(() => this.declared()), ';').flat() };
    }
    if (/^\.\w/.test(this.next)) unsupported(`the PTX directive '${this.next}' is not supported`);
    const guard = this.accept('@') ? this.name() : undefined;
    const name = this.identifier('an instruction');
    if (!guard && this.accept(':')) return { kind: 'label', name };
    const mnemonic = name + this.modifiers();
    const operands = this.closedBy(() => (this.next === ';' ? [] : this.separated(() => this.operand())), ';');
    return { kind: 'instruction', guard, mnemonic, operands };
  }

  /** `r<3>` declares `r0`, `r1` and `r2`. */
  private declared(): string[] {
    const name = this.identifier("a register's name");
    if (!this.accept('<')) return [name];
    const length = Number(this.closedBy(() => this.integer(), '>'));
    if (length > MOST_REGISTERS) unsupported(`inline PTX declares more than ${MOST_REGISTERS} registers at once`);
    return Array.from({ length }, (_, index) => name + index);
  }

  private name(): NameSyntax {
    const isNegated = this.accept('!');
    return { kind: 'name', name: this.identifier('a register'), selector: this.modifiers().slice(1), isNegated };
  }

  private operand(): OperandSyntax {
    if (this.accept('{')) {
      return { kind: 'vector', items: this.closedBy(() => this.separated(() => this.operand()), '}') };
    }
    if (this.accept('[')) return this.closedBy(() => this.address(), ']');
    const first = this.scalar();
    return this.accept('|') ? { kind: 'pair', items: [first, this.name()] } : first;
  }

  private address(): OperandSyntax {
    const base = this.scalar();
    // A texture's address has several parts. It is parsed so that the instruction gets the error.
    if (this.accept(',')) return { kind: 'vector', items: [base, ...this.separated(() => this.operand())] };
    return { kind: 'address', base, offset: this.next === ']' ? 0n : this.integer() };
  }

  private scalar(): OperandSyntax {
    if (this.next === '!' || (NAME.test(this.next) && !literalOf(this.next))) return this.name();
    const sign = Number(this.next === '-');
    const literal = literalOf(this.tokens[this.position + sign] ?? '');
    if (!literal || literal.kind === 'integer') return { kind: 'integer', value: this.integer() };
    this.position += sign + 1;
    if (literal.kind === 'decimal') return { ...literal, value: sign ? -literal.value : literal.value };
    return { ...literal, value: literal.value ^ (BigInt(sign) << BigInt(literal.bits - 1)) };
  }

  private integer(level = 0): bigint {
    if (level === OPERATORS.length) return this.factor();
    let value = this.integer(level + 1);
    for (let apply = OPERATORS[level].get(this.next); apply; apply = OPERATORS[level].get(this.next)) {
      this.position++;
      value = BigInt.asIntN(65, apply(value, this.integer(level + 1)));
    }
    return value;
  }

  private factor(): bigint {
    const signs: string[] = [];
    while (/^[-+~]$/.test(this.next)) signs.push(this.tokens[this.position++]);
    const magnitude = this.accept('(') ? this.closedBy(() => this.integer(), ')') : this.integerLiteral();
    return signs.reduceRight((value, sign) => (sign === '+' ? value : sign === '-' ? -value : ~value), magnitude);
  }

  private integerLiteral(): bigint {
    const literal = literalOf(this.next);
    if (literal?.kind !== 'integer') return this.fail('an integer');
    this.position++;
    return literal.value;
  }
}

export function parsePtx(text: string): Statement[] {
  return new Parser(text).statements();
}
