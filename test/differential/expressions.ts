// Random computations. Each takes the writer and a type of the kind that its table is for, and gives a value.
import {
  bitsLike,
  FLOATS,
  i1,
  i32,
  int,
  isFloat,
  leavesOf,
  like,
  randomInt,
  scalarOf,
  struct,
  vector,
} from './types.ts';
import { constant, typed } from './writer.ts';

const words = (text) => text.split(' ');
const no = constant(i1, 'false');

function shiftAmount(w, type) {
  const { bits } = scalarOf(type);
  return bits === 1 || w.random.chance(0.4)
    ? constant(type, w.random.below(bits))
    : w.binary('urem', w.value(type), bits);
}

function divide(w, type) {
  const [dividend, divisor] = [w.value(type), w.value(type)];
  if (scalarOf(type).bits === 1) return w.binary(w.random.pick(['udiv', 'urem']), dividend, 'true');
  // Shifted, so that quotients are seldom 0 or 1; and neither 0 nor -1, which may trap.
  const smaller = w.binary('ashr', divisor, shiftAmount(w, type));
  const traps = w.compare('icmp ult', w.binary('add', smaller, 1), 2);
  return w.binary(w.random.pick(words('udiv sdiv urem srem')), dividend, w.select(traps, constant(type, 1), smaller));
}

function calling(names, count, extra = () => []) {
  return (w, type) => {
    const args = Array.from({ length: count }, () => w.value(type));
    return w.tidy(w.intrinsic(type, w.random.pick(words(names)), [type], [...args, ...extra(w, type)]));
  };
}

const INT_PREDICATES = words('eq ne ugt uge ult ule sgt sge slt sle');
const FLOAT_PREDICATES = words('false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true');

export function comparison(w, type) {
  const op = isFloat(type) ? `fcmp ${w.random.pick(FLOAT_PREDICATES)}` : `icmp ${w.random.pick(INT_PREDICATES)}`;
  return w.compare(op, w.value(type), w.value(type));
}

function overflow(w, type) {
  const name = `${w.random.pick(words('sadd uadd ssub usub smul umul'))}.with.overflow`;
  return w.intrinsic(struct([type, like(type, i1)]), name, [type], [w.value(type), w.value(type)]);
}

function threeWay(w, type) {
  const result = like(type, int(w.random.pick([2, 8, 32])));
  return w.intrinsic(result, w.random.pick(['scmp', 'ucmp']), [result, type], [w.value(type), w.value(type)]);
}

function toFloat(w, type) {
  // The host rounds twice on the way to bfloat, and wraps the exponent of what is too large for a float.
  const { bits } = scalarOf(type);
  const formats = FLOATS.filter(({ text }) => (bits > 128 ? text === 'double' : text !== 'bfloat' || bits <= 24));
  return w.cast(w.random.pick(['uitofp', 'sitofp']), w.value(type), like(type, w.random.pick(formats)));
}

const arithmetic = (w, type) => w.binary(w.random.pick(words('add sub mul and or xor')), w.value(type), w.value(type));

export const INTEGER_EXPRESSIONS = [
  arithmetic,
  arithmetic,
  divide,
  comparison,
  overflow,
  threeWay,
  toFloat,
  (w, type) => w.binary(w.random.pick(words('shl lshr ashr')), w.value(type), shiftAmount(w, type)),
  (w, type) => w.resize(w.value(type), like(type, randomInt(w.random)), w.random.pick(['zext', 'sext'])),
  calling('smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat', 2),
  calling('sshl.sat ushl.sat', 1, (w, type) => [shiftAmount(w, type)]),
  calling('abs ctlz cttz', 1, () => [no]),
  calling('fshl fshr', 3),
  (w, type) => calling(scalarOf(type).bits % 16 === 0 ? 'bswap bitreverse ctpop' : 'bitreverse ctpop', 1)(w, type),
];

/** Which of two zeros `minnum` gives is open; adding zero hides it. */
function looseExtremum(w, type) {
  return w.binary('fadd', calling('minnum maxnum', 2)(w, type), '0.0');
}

function toInteger(w, type) {
  const result = like(type, randomInt(w.random));
  const op = w.random.pick(['fptosi', 'fptoui']);
  const value = w.value(type);
  if (w.random.chance(0.6)) return w.intrinsic(result, `${op}.sat`, [result, type], [value]);
  const magnitude = w.intrinsic(type, 'fabs', [type], [value]);
  const limit = 2 ** Math.min(scalarOf(result).bits - 1, scalarOf(type).bits === 16 ? 15 : 127);
  const fits = w.compare('fcmp olt', magnitude, `${BigInt(limit)}.0`);
  return w.cast(op, w.select(fits, op === 'fptoui' ? magnitude : value, constant(type, '0.0')), result);
}

function convertFloat(w, type) {
  const { bits } = scalarOf(type);
  // Hosts and drivers differ in whether they round twice from double to 16 bits.
  const other = w.random.pick(FLOATS.filter((format) => format.bits !== bits && (bits < 64 || format.bits > 16)));
  return w.tidy(w.cast(other.bits < bits ? 'fptrunc' : 'fpext', w.value(type), like(type, other)));
}

/** The exponent of an infinity or a NaN is open. */
function splitExponent(w, type) {
  const [value, exponents] = [w.value(type), like(type, i32)];
  const isBounded = w.compare('fcmp one', w.intrinsic(type, 'fabs', [type], [value]), '0x7FF0000000000000');
  return w.intrinsic(
    struct([type, exponents]),
    'frexp',
    [type, exponents],
    [w.select(isBounded, value, constant(type, '3.0'))],
  );
}

function scale(w, type) {
  const exponent = w.binary('ashr', w.value(like(type, i32)), w.random.pick([24, 28]));
  return w.tidy(w.intrinsic(type, 'ldexp', [type, exponent.type], [w.value(type), exponent]));
}

const floatArithmetic = (w, type) =>
  w.tidy(w.binary(w.random.pick(words('fadd fsub fmul')), w.value(type), w.value(type)));

/** Exact everywhere, but through float for the 16-bit formats, whose `fma` may therefore round twice. */
function exactArithmetic(w, type) {
  if (scalarOf(type).bits > 16 && w.random.chance(0.5)) return calling('fma', 3)(w, type);
  return w.tidy(w.binary('frem', w.value(type), w.value(type)));
}

export const FLOAT_EXPRESSIONS = [
  exactArithmetic,
  floatArithmetic,
  floatArithmetic,
  comparison,
  looseExtremum,
  toInteger,
  toInteger,
  convertFloat,
  splitExponent,
  scale,
  (w, type) => w.tidy(w.emit(type, `fneg ${typed(w.value(type))}`)),
  (w, type) => w.intrinsic(like(type, i1), 'is.fpclass', [type], [w.value(type), constant(i32, w.random.below(1024))]),
  calling('fabs floor ceil trunc round roundeven rint nearbyint', 1),
  calling('minimum maximum minimumnum maximumnum copysign', 2),
];

function laneIndex(w, type) {
  return w.resize(w.below(type.lanes), int(w.random.pick([5, 8, 32, 32, 64, 65])));
}

function shuffle(w, type) {
  const result = vector(type.element, w.random.pick([1, 2, 3, 4, 6, type.lanes, type.lanes]));
  const mask = Array.from({ length: result.lanes }, () => `i32 ${w.random.below(type.lanes * 2)}`).join(', ');
  return w.emit(
    result,
    `shufflevector ${typed(w.value(type))}, ${typed(w.value(type))}, <${result.lanes} x i32> <${mask}>`,
  );
}

function reduce(w, type) {
  const names = isFloat(type) ? 'fminimum fmaximum' : 'add mul and or xor smin smax umin umax';
  return w.tidy(w.intrinsic(type.element, `vector.reduce.${w.random.pick(words(names))}`, [type], [w.value(type)]));
}

export const VECTOR_EXPRESSIONS = [
  shuffle,
  reduce,
  (w, type) => w.emit(type.element, `extractelement ${typed(w.value(type))}, ${typed(laneIndex(w, type))}`),
  (w, type) =>
    w.emit(type, `insertelement ${[w.value(type), w.value(type.element), laneIndex(w, type)].map(typed).join(', ')}`),
  (w, type) => w.select(w.value(like(type, i1)), w.value(type), w.value(type)),
  calling('vector.reverse', 1),
];

function bitCast(w, type) {
  const elements = [...[1, 3, 4, 8, 16, 24, 32, 64].map(int), ...FLOATS];
  const fitting = elements.filter(({ bits }) => type.bits % bits === 0 && type.bits / bits <= 18);
  const others = [bitsLike(type), ...fitting.map((element) => vector(element, type.bits / element.bits))];
  if (type.bits <= 256) others.push(int(type.bits));
  return w.tidy(w.cast('bitcast', w.value(type), w.random.pick(others)));
}

/** Whatever a frozen value is, it is the same at each use. */
function freezeUndefined(w, type) {
  const frozen = w.emit(type, `freeze ${type.text} ${w.random.pick(['undef', 'poison'])}`);
  return w.binary('xor', w.binary('xor', frozen, w.value(frozen.type)), frozen);
}

export const NUMERIC_EXPRESSIONS = [bitCast, bitCast, (w, type) => freezeUndefined(w, bitsLike(type))];

export const GENERAL_EXPRESSIONS = [
  (w, type) => w.select(w.value(i1), w.value(type), w.value(type)),
  (w, type) => w.emit(type, `freeze ${typed(w.value(type))}`),
];

function changeMember(w, type) {
  if (type.members.length === 0) return w.value(type);
  const index = w.random.below(type.members.length);
  const leaves = [{ type: type.members[index], path: [index] }, ...leavesOf(type)];
  const member = w.random.pick(leaves);
  if (w.random.chance(0.4)) return w.extract(w.value(type), member);
  return w.emit(type, `insertvalue ${typed(w.value(type))}, ${typed(w.value(member.type))}, ${member.path.join(', ')}`);
}

export const AGGREGATE_EXPRESSIONS = [changeMember, changeMember];
