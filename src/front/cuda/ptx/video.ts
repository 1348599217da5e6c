// PTX's video instructions: arithmetic on chosen bytes or half-words, of one value or of each of two or four.
import { Predicate } from '../../../ir/opcode.ts';
import { scalarBits } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { field, merge } from './bits.ts';
import { integerPredicate } from './compare.ts';
import type { InstructionTable, Operation, Semantics } from './operation.ts';

const WORD = /^[su]32$/;

/** On signed integers that are wide enough for any result. */
type Arithmetic = (op: Operation, left: Value, right: Value) => Value;

const min: Arithmetic = (op, left, right) => op.intrinsic('smin', [left, right]);
const max: Arithmetic = (op, left, right) => op.intrinsic('smax', [left, right]);

function shiftCount(op: Operation, count: Value): Value {
  return op.required('clamp', 'wrap') === 'wrap' ? op.builder.and(count, 31) : op.intrinsic('umin', [count, 32]);
}

/** Halves round away from zero. */
const average: Arithmetic = ({ builder }, left, right) => {
  const sum = builder.add(left, right);
  return builder.ashr(builder.add(sum, builder.resize(builder.compare(Predicate.Sge, sum, 0), sum.type)), 1);
};

const FOR_ALL_FORMS: Readonly<Record<string, Arithmetic>> = {
  vadd: ({ builder }, left, right) => builder.add(left, right),
  vsub: ({ builder }, left, right) => builder.sub(left, right),
  vabsdiff: (op, left, right) => op.builder.sub(max(op, left, right), min(op, left, right)),
  vmin: min,
  vmax: max,
  vset: (op, left, right) => op.builder.resize(op.builder.compare(integerPredicate(op, true), left, right), left.type),
};

const SHIFTS: Readonly<Record<string, Arithmetic>> = {
  vshl: (op, value, count) => op.builder.shl(value, shiftCount(op, count)),
  vshr: (op, value, count) => op.builder.ashr(value, shiftCount(op, count)),
};

/** Whether the result and the two operands are signed. `vset` has no type for its result, and takes the first. */
function signsOf(op: Operation): boolean[] {
  const stated = (count: number): boolean[] => Array.from({ length: count }, (_, at) => op.type(WORD, at).isSigned);
  return op.name.startsWith('vset') ? [...stated(1), ...stated(2)] : stated(3);
}

function saturateIfAsked(op: Operation, value: Value, bits: number, isSigned: boolean): Value {
  if (!op.has('sat')) return value;
  const end = 2 ** (isSigned ? bits - 1 : bits);
  // An H100 lets an unsigned word wrap at the top, whatever PTX's manual says.
  const lowered = end === 2 ** 32 ? value : op.intrinsic('smin', [value, end - 1]);
  return op.intrinsic('smax', [lowered, isSigned ? -end : 0]);
}

/** The index and width of the part that `.b2` or `.h1` names. */
function partOf(op: Operation, selector: string): [index: number, bits: number] {
  if (!/^(b[0-3]|h[01]|)$/.test(selector)) op.refuse(`a register has no part .${selector} here`);
  return selector ? [Number(selector[1]), selector[0] === 'b' ? 8 : 16] : [0, 32];
}

function scalarForm(arithmetic: Arithmetic): Semantics {
  return (op) => {
    const { builder } = op;
    const { i32, i64 } = builder.types;
    const [isSigned, ...signs] = signsOf(op);
    const [left, right] = signs.map((signed, index) => {
      const [word, selector] = op.selected(index);
      return builder.resize(field(op, word, ...partOf(op, selector), signed), i64, signed);
    });
    const [index, bits] = partOf(op, op.takeDestinationSelector());
    const result = saturateIfAsked(op, arithmetic(op, left, right), bits, isSigned);
    const second = op.choice('add', 'min', 'max');
    if (second) {
      const third = builder.resize(op.word(2), i64, isSigned);
      const chosen = (): Value => op.intrinsic((isSigned ? 's' : 'u') + second, [result, third]);
      return builder.resize(second === 'add' ? builder.add(result, third) : chosen(), i32);
    }
    const word = builder.resize(result, i32);
    if (bits === scalarBits(i32)) return word;
    return merge(op, op.word(2), builder.shl(word, index * bits), (2 ** bits - 1) * 2 ** (index * bits));
  };
}

/** The digits of a selector such as `.b3210`, from the lowest lane's. Without one, `count` in a row from `first`. */
function digitsOf(op: Operation, selector: string, count: number, first: number): number[] {
  if (!selector) return Array.from({ length: count }, (_, lane) => first + lane);
  if (!(count === 2 ? /^h[0-3]+$/ : /^b[0-7]+$/).test(selector)) op.refuse(`a register has no part .${selector} here`);
  return [...selector.slice(1)].map(Number).reverse();
}

function packedForm(arithmetic: Arithmetic, count: number): Semantics {
  return (op) => {
    const { builder } = op;
    const bits = 32 / count;
    const [isSigned, ...signs] = signsOf(op);
    const operands = [op.selected(0), op.selected(1)];
    const [left, right] = operands.map(([, selector], index) => {
      const digits = digitsOf(op, selector, count, index * count);
      if (digits.length !== count) op.refuse(`a register has no part .${selector} here`);
      return digits.map((at) => field(op, operands[Math.floor(at / count)][0], at % count, bits, signs[index]));
    });
    return digitsOf(op, op.takeDestinationSelector(), count, 0).reduce((word, lane) => {
      if (lane >= count) op.refuse('its destination has no such part');
      const result = saturateIfAsked(op, arithmetic(op, left[lane], right[lane]), bits, isSigned);
      if (op.has('add')) return builder.add(word, result);
      return merge(op, word, builder.shl(result, lane * bits), (2 ** bits - 1) * 2 ** (lane * bits));
    }, op.word(2));
  };
}

export const VIDEO_INSTRUCTIONS: InstructionTable = Object.fromEntries([
  ...Object.entries({ ...FOR_ALL_FORMS, ...SHIFTS }).map(([name, arithmetic]) => [name, scalarForm(arithmetic)]),
  ...Object.entries({ ...FOR_ALL_FORMS, vavrg: average }).flatMap(([name, arithmetic]) =>
    [2, 4].map((count) => [name + count, packedForm(arithmetic, count)]),
  ),
]);
