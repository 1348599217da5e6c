// The float functions that are a few instructions, or more than one library call for each lane.
import type { Operand } from '../../ir/builder.ts';
import { fractionBits } from '../../ir/float-bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Flag, Opcode, Predicate } from '../../ir/opcode.ts';
import { type FloatType, scalarBits, scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { GlslStd, OpenClStd } from '../../spirv/enums.generated.ts';
import { divide } from './arithmetic.ts';
import { type Expander, type Expansion, type Expansions, hardware } from './expander.ts';

/** Up to this exponent, multiplying is both faster and more accurate than `pow`. */
const LARGEST_EXPANDED_POWER = 8;

export function inverseRoot(e: Expander, x: Value): Value {
  if (scalarBits(x.type) === 64) return e.fdiv(e.constant(x, 1), e.glsl(GlslStd.Sqrt, x));
  return e.narrow(e.glsl(GlslStd.InverseSqrt, e.widen(x)), x.type);
}

export const squareRoot: Expansion = (e, x) => e.narrow(e.glsl(GlslStd.Sqrt, e.widen(x)), x.type);

/** The bits of infinity, and the lowest of them. */
export function exponentField(e: Expander, x: Value): { mask: bigint; unit: bigint } {
  const unit = 1n << BigInt(fractionBits(scalarOf(x.type) as FloatType));
  return { mask: e.signBit(x) - unit, unit };
}

export function magnitudeBits(e: Expander, x: Value): Value {
  return e.builder.and(e.bitsOf(x), e.signBit(x) - 1n);
}

/** LLVM makes `fabs` of a mask on a float's bits, and a driver's FAbs may leave -0 negative or flush a subnormal. */
export function bitsOfMagnitude({ type, operands: [value] }: Instruction): Expansion | undefined {
  const isMagnitude = value.kind === 'instruction' && value.op === Opcode.GlslStd && value.subop === GlslStd.FAbs;
  return isMagnitude ? (e) => e.builder.bitcast(magnitudeBits(e, value.operands[0]), type) : undefined;
}

function copySign(e: Expander, x: Value, y: Value): Value {
  const b = e.builder;
  return b.bitcast(b.or(magnitudeBits(e, x), b.and(e.bitsOf(y), e.signBit(y))), x.type);
}

// lavapipe's Trunc and RoundEven are wrong for doubles, so code for any device goes without them.

function truncate(e: Expander, x: Value): Value {
  if (scalarBits(x.type) < 64 || e.library.hasGpuArithmetic(64)) return e.glsl(GlslStd.Trunc, x);
  return copySign(e, e.glsl(GlslStd.Floor, e.fabs(x)), x);
}

export function roundToEven(e: Expander, x: Value): Value {
  if (scalarBits(x.type) < 64 || e.library.hasGpuArithmetic(64)) return e.glsl(GlslStd.RoundEven, x);
  const b = e.builder;
  const magnitude = e.fabs(x);
  // Without the instruction's fast-math flags, which would let the two cancel.
  const rounded = b.binary(Opcode.FSub, b.binary(Opcode.FAdd, magnitude, 2 ** 52), 2 ** 52);
  return e.choose(Predicate.FOlt, magnitude, 2 ** 52, copySign(e, rounded, x), x);
}

/** In integers, where subnormals are not flushed. */
function nextAfter(e: Expander, x: Value, y: Value): Value {
  const b = e.builder;
  const [from, to] = [x, y].map((value) => magnitudeBits(e, value));
  const inward = b.or(e.isNegative(b.xor(e.bitsOf(x), e.bitsOf(y))), b.compare(Predicate.Ult, to, from));
  const stepped = b.add(e.bitsOf(x), b.select(inward, e.constant(from, -1), 1));
  const leavingZero = b.or(b.and(e.bitsOf(y), e.signBit(y)), e.glsl(GlslStd.UMin, to, 1));
  const moved = e.choose(Predicate.Eq, e.bitsOf(x), e.bitsOf(y), e.bitsOf(y), stepped);
  const result = b.bitcast(e.choose(Predicate.Eq, from, 0, leavingZero, moved), x.type);
  return e.choose(Predicate.FUno, x, y, e.fadd(x, y), result);
}

function quietNan(e: Expander, code: Value): Value {
  const nan = e.bitsOf(e.builder.constants.of(e.type, Number.NaN));
  return e.builder.bitcast(e.builder.or(nan, e.builder.resize(code, nan.type)), e.type);
}

function fusedMultiplyAdd(e: Expander, a: Value, b: Value, c: Value): Value {
  if (e.flags & (Flag.ApproximateFunctions | Flag.AllowReassociation)) return e.mad(a, b, c);
  return (
    e.library.fused(e.builder, [a, b, c]) ?? e.callLanes(scalarBits(a.type) === 16 ? 'fma_of_halves' : 'fma', a, b, c)
  );
}

/** `x` to a small, constant, whole power; undefined for any other. */
export function smallPower(e: Expander, x: Value, y: Value): Value | undefined {
  const [n, ...others] = e.knownLanes(y) ?? [0];
  if (!Number.isInteger(n) || n < 1 || n > LARGEST_EXPANDED_POWER || others.some((other) => other !== n))
    return undefined;
  const base = e.widen(x);
  let power = base;
  for (const digit of n.toString(2).slice(1)) {
    power = e.fmul(power, power);
    if (digit === '1') power = e.fmul(power, base);
  }
  return e.narrow(power, x.type);
}

function byMagnitude(predicate: Predicate, tie: GlslStd): Expansion {
  return (e, x, y) => {
    const [a, b] = [e.fabs(x), e.fabs(y)];
    return e.choose(predicate, a, b, x, e.choose(predicate, b, a, y, e.glsl(tie, x, y)));
  };
}

function clamp(e: Expander, x: Value, low: Operand, high: Operand): Value {
  return e.glsl(GlslStd.NMin, e.glsl(GlslStd.NMax, x, low), high);
}

function smoothStep(e: Expander, low: Value, high: Value, x: Value): Value {
  const t = clamp(e, divide(e, e.fsub(x, low), e.fsub(high, low)), 0, 1);
  return e.fmul(e.fmul(t, t), e.mad(t, -2, 3));
}

function sign(e: Expander, x: Value): Value {
  const zero = e.choose(Predicate.FOeq, x, 0, x, 0);
  return e.choose(Predicate.FOne, x, 0, copySign(e, e.constant(x, 1), x), zero);
}

/** For a library function that gives a pair, whose second part goes through the last operand. */
function withSecondResult(name: string, second: 'float' | 'int'): Expansion {
  return (e, ...operands) => {
    const b = e.builder;
    const secondType = second === 'int' ? e.integers(e.type, 32) : e.type;
    const seconds: Value[] = [];
    const first = b.mapLanes(e.type, operands.slice(0, -1), (lanes) => {
      const pair = e.call(name, ...lanes);
      seconds.push(e.narrow(b.extract(pair, 1), scalarOf(secondType)));
      return e.narrow(b.extract(pair, 0), scalarOf(e.type));
    });
    b.store(b.compose(secondType, seconds), operands[operands.length - 1]);
    return first;
  };
}

function fraction(e: Expander, x: Value, pointer: Value): Value {
  const result = withSecondResult('fract', 'float')(e, x, pointer);
  // Rounding to half may reach 1.
  return scalarBits(x.type) === 16 ? e.choose(Predicate.FUne, result, 1, result, 1 - 2 ** -11) : result;
}

export const FLOAT_EXPANSIONS: Expansions = {
  [OpenClStd.fabs]: hardware(GlslStd.FAbs),
  [OpenClStd.ceil]: hardware(GlslStd.Ceil),
  [OpenClStd.floor]: hardware(GlslStd.Floor),
  [OpenClStd.trunc]: truncate,
  [OpenClStd.rint]: roundToEven,
  [OpenClStd.fmax]: hardware(GlslStd.NMax),
  [OpenClStd.fmin]: hardware(GlslStd.NMin),
  [OpenClStd.fmax_common]: hardware(GlslStd.NMax),
  [OpenClStd.fmin_common]: hardware(GlslStd.NMin),
  [OpenClStd.maxmag]: byMagnitude(Predicate.FOgt, GlslStd.NMax),
  [OpenClStd.minmag]: byMagnitude(Predicate.FOlt, GlslStd.NMin),
  [OpenClStd.fclamp]: clamp,
  [OpenClStd.sqrt]: squareRoot,
  [OpenClStd.rsqrt]: inverseRoot,
  [OpenClStd.copysign]: copySign,
  [OpenClStd.nextafter]: nextAfter,
  [OpenClStd.nan]: quietNan,
  [OpenClStd.fma]: fusedMultiplyAdd,
  [OpenClStd.mad]: (e, a, b, c) => e.mad(a, b, c),
  [OpenClStd.fdim]: (e, x, y) => e.choose(Predicate.FUgt, x, y, e.fsub(x, y), 0),
  [OpenClStd.pow]: (e, x, y) => smallPower(e, x, y) ?? e.callLanes('pow', x, y),
  [OpenClStd.pown]: (e, x, n) => smallPower(e, x, n) ?? e.callLanes('pown', x, n),
  [OpenClStd.degrees]: (e, x) => e.fmul(x, 180 / Math.PI),
  [OpenClStd.radians]: (e, x) => e.fmul(x, Math.PI / 180),
  [OpenClStd.mix]: (e, x, y, share) => e.mad(e.fsub(y, x), share, x),
  [OpenClStd.step]: (e, edge, x) => e.choose(Predicate.FOlt, x, edge, e.constant(x, 0), 1),
  [OpenClStd.smoothstep]: smoothStep,
  [OpenClStd.sign]: sign,
  [OpenClStd.fract]: fraction,
  [OpenClStd.modf]: withSecondResult('modf', 'float'),
  [OpenClStd.sincos]: withSecondResult('sincos', 'float'),
  [OpenClStd.frexp]: withSecondResult('frexp', 'int'),
  [OpenClStd.remquo]: withSecondResult('remquo', 'int'),
  [OpenClStd.lgamma_r]: withSecondResult('lgamma_r', 'int'),
};
