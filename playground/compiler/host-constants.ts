// The values of expressions in host code, where plain arithmetic on constants gives them. This reads text, and knows
// nothing of scopes or of control flow: it is good for a first guess, which the user sees and can change.

type Operator = (a: number, b: number, isInteger: boolean) => number;

/** From the loosest binding to the tightest. */
const OPERATORS: readonly Readonly<Record<string, Operator>>[] = [
  { '<<': (a, b) => a * 2 ** b, '>>': (a, b) => Math.floor(a / 2 ** b) },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b, isInteger) => (isInteger ? Math.trunc(a / b) : a / b), '%': (a, b) => a % b },
];

const TYPE_BYTES: readonly (readonly [RegExp, number])[] = [
  [/char|bool|int8_t/, 1],
  [/short|half|int16_t/, 2],
  [/double|long|int64_t|size_t/, 8],
  [/float|int|unsigned/, 4],
];

/** Definitions may refer to one another without end. */
const MOST_STEPS = 300;

interface Value {
  readonly number: number;
  readonly isInteger: boolean;
}

const UNKNOWN: Value = { number: Number.NaN, isInteger: true };

/** The text from `start` to the bracket that closes what it is in, cut at its commas. */
export function listAt(text: string, start: number): string[] {
  const items = [''];
  for (let at = start, depth = 0; at < text.length; at++) {
    const character = text[at];
    if ('({['.includes(character)) depth++;
    if ((')}]'.includes(character) && depth-- === 0) || character === ';') break;
    if (character === ',' && depth === 0) items.push('');
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.trim());
}

/** Where the last of the operators stands outside all brackets, after an operand. */
function lastOperator(expression: string, operators: readonly string[]): [at: number, operator: string] | undefined {
  for (let at = expression.length - 1, depth = 0; at > 0; at--) {
    depth += Number(expression[at] === ')') - Number(expression[at] === '(');
    const operator = depth === 0 ? operators.find((each) => expression.startsWith(each, at)) : undefined;
    if (operator && /[\w).]$/.test(expression.slice(0, at)) && !/\de$/i.test(expression.slice(0, at)))
      return [at, operator];
  }
  return undefined;
}

function sizeOf(type: string): Value {
  const [, bytes = Number.NaN] = TYPE_BYTES.find(([pattern]) => pattern.test(type)) ?? [];
  return { number: bytes * Number(/[a-z]([234])$/.exec(type)?.[1] ?? 1), isInteger: true };
}

export class HostConstants {
  /** Without comments, and ending where the values are wanted. */
  private readonly before: string;
  /** A launch in a helper function takes its values from a `main` that comes later. */
  private readonly after: string;
  private steps = 0;

  constructor(text: string, position: number) {
    this.before = text.slice(0, position);
    this.after = text.slice(position);
  }

  number(expression: string): number | undefined {
    this.steps = 0;
    const { number } = this.evaluate(expression.replace(/\s+/g, ''));
    return Number.isFinite(number) ? number : undefined;
  }

  /** Of a number or a `dim3`. */
  extent(expression: string): number[] | undefined {
    const sizes = this.sizesOf(expression.trim()).map((size) => this.number(size) ?? 0);
    while (sizes.length > 1 && sizes.at(-1) === 1) sizes.pop();
    return sizes.every((size) => Number.isInteger(size) && size > 0) ? sizes : undefined;
  }

  /** The bytes that `cudaMalloc` or one of its kin gave the pointer. */
  allocation(pointer: string): number | undefined {
    const call = /^\w+$/.test(pointer) && this.listAfter(`Malloc\\w*\\s*\\([^,;]*&\\s*${pointer}\\s*\\)?,`);
    return call ? this.number(call[0]) : undefined;
  }

  private sizesOf(expression: string): string[] {
    if (/^dim3\s*[({]/.test(expression)) return listAt(expression, expression.search(/[({]/) + 1);
    const isName = /^\w+$/.test(expression);
    return (isName && this.listAfter(`\\b${expression}\\s*(=\\s*(dim3\\s*\\(|\\{)|[({])`)) || [expression];
  }

  /** The nearest match before the position, or else the first after it. */
  private listAfter(source: string): string[] | undefined {
    const pattern = new RegExp(source, 'g');
    const match = [...this.before.matchAll(pattern)].at(-1) ?? pattern.exec(this.after);
    return match ? listAt(match.input, match.index + match[0].length) : undefined;
  }

  private named(name: string, member: string | undefined): Value {
    const macro = new RegExp(`#\\s*define[ \\t]+${name}[ \\t]+(.+)`).exec(this.before)?.[1];
    const definition = member
      ? (this.sizesOf(name)['xyz'.indexOf(member)] ?? '1')
      : (macro ?? this.listAfter(`\\b${name}\\s*=(?!=)`)?.[0]);
    return definition ? this.evaluate(definition.replace(/\s+/g, '')) : UNKNOWN;
  }

  private evaluate(expression: string): Value {
    if (++this.steps > MOST_STEPS) return UNKNOWN;
    for (const level of OPERATORS) {
      const [at, operator] = lastOperator(expression, Object.keys(level)) ?? [];
      if (!at || !operator) continue;
      const [a, b] = [expression.slice(0, at), expression.slice(at + operator.length)].map((each) =>
        this.evaluate(each),
      );
      const isInteger = a.isInteger && b.isInteger;
      return { number: level[operator](a.number, b.number, isInteger), isInteger };
    }
    const [, literal] = /^(-?(?:0x[\da-f]+|[\d.]+(?:e[-+]?\d+)?))[ulf]*$/i.exec(expression) ?? [];
    if (literal) return { number: Number(literal), isInteger: /^-?(\d+$|0x)/i.test(literal) };
    const [, cast, operand] = /^\((\w+)\)(.+)/.exec(expression) ?? [];
    if (cast) return { ...this.evaluate(operand), isInteger: !/float|double/.test(cast) };
    const [, callee, inner] = /^(sizeof|ceilf?|)\((.*)\)$/.exec(expression) ?? [];
    if (callee === 'sizeof') return sizeOf(inner);
    if (inner)
      return callee ? { number: Math.ceil(this.evaluate(inner).number), isInteger: true } : this.evaluate(inner);
    const [, name, member] = /^(\w+)(?:\.([xyz]))?$/.exec(expression) ?? [];
    return name ? this.named(name, member) : UNKNOWN;
  }
}
