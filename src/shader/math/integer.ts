// OpenCL's integer functions, for any width up to 64 bits. Vulkan counts and reverses bits in 32-bit integers only.
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { GlslStd, Op, OpenClStd } from '../../spirv/enums.generated.ts';
import { type Expander, type Expansion, type Expansions, hardware } from './expander.ts';

/** The value in 32-bit words, lowest first. */
function wordsOf(e: Expander, x: Value): Value[] {
  const parts = scalarBits(x.type) > 32 ? [x, e.builder.lshr(x, 32)] : [x];
  return parts.map((part) => e.builder.resize(part, e.integers(x.type, 32)));
}

export function countOnes(e: Expander, x: Value): Value {
  const b = e.builder;
  const count = (word: Value): Value => b.spirv(Op.BitCount, word.type, [word]);
  // NVIDIA's driver counts a widened integer as if its sign were extended. With a top bit, it is no longer one.
  if (scalarBits(x.type) < 32) return b.resize(b.sub(count(b.or(wordsOf(e, x)[0], 2 ** 31)), 1), e.type);
  const counts = wordsOf(e, x).map(count);
  return b.resize(
    counts.reduce((sum, count) => b.add(sum, count)),
    e.type,
  );
}

export function reverseBits(e: Expander, x: Value): Value {
  const b = e.builder;
  const bits = scalarBits(x.type);
  const [low, high] = wordsOf(e, x).map((word) => b.spirv(Op.BitReverse, word.type, [word]));
  if (!high) return b.resize(b.lshr(low, 32 - bits), x.type);
  return b.or(b.shl(b.resize(low, x.type), bits - 32), b.resize(b.lshr(high, 64 - bits), x.type));
}

// FindUMsb and FindILsb give -1 for zero, which stays -1 under `| 32`.

function leadingZeros(e: Expander, x: Value): Value {
  const b = e.builder;
  const [low, high] = wordsOf(e, x).map((word) => e.glsl(GlslStd.FindUMsb, word));
  const top = high ? e.glsl(GlslStd.SMax, low, b.or(high, 32)) : low;
  return b.resize(b.sub(e.constant(top, scalarBits(x.type) - 1), top), x.type);
}

function trailingZeros(e: Expander, x: Value): Value {
  const b = e.builder;
  const [low, high] = wordsOf(e, x).map((word) => e.glsl(GlslStd.FindILsb, word));
  const bottom = high ? e.glsl(GlslStd.UMin, low, b.or(high, 32)) : low;
  return b.resize(e.glsl(GlslStd.UMin, bottom, scalarBits(x.type)), x.type);
}

function multiplyHigh(e: Expander, x: Value, y: Value, signed: boolean): Value {
  const b = e.builder;
  const bits = scalarBits(x.type);
  if (bits <= 32) {
    const wide = e.integers(x.type, bits > 16 ? 64 : 32);
    return b.resize(b.lshr(b.mul(b.resize(x, wide, signed), b.resize(y, wide, signed)), bits), x.type);
  }
  const [[x0, x1], [y0, y1]] = [x, y].map((value) => wordsOf(e, value).map((word) => b.resize(word, x.type)));
  const middle = b.add(b.mul(x1, y0), b.lshr(b.mul(x0, y0), 32));
  const carry = b.lshr(b.add(b.mul(x0, y1), b.and(middle, 0xffffffff)), 32);
  const high = b.add(b.add(b.mul(x1, y1), b.lshr(middle, 32)), carry);
  return signed ? b.sub(high, b.add(b.and(b.ashr(x, 63), y), b.and(b.ashr(y, 63), x))) : high;
}

/** All ones for a negative number, else zero. */
function signFill(e: Expander, x: Value): Value {
  return e.builder.ashr(x, scalarBits(x.type) - 1);
}

/** The most negative or most positive number, whichever has the sign of `x`. */
function extremeLike(e: Expander, x: Value): Value {
  return e.builder.xor(signFill(e, x), e.signBit(x) - 1n);
}

function signedSaturating(op: Opcode.Add | Opcode.Sub): Expansion {
  return (e, x, y) => {
    const b = e.builder;
    const result = b.binary(op, x, y);
    const overflow = b.and(b.xor(x, result), b.xor(y, op === Opcode.Add ? result : x));
    return b.select(e.isNegative(overflow), extremeLike(e, x), result);
  };
}

function saturatingMad(signed: boolean): Expansion {
  return (e, x, y, z) => {
    const b = e.builder;
    const low = b.add(b.mul(x, y), z);
    const high = b.add(multiplyHigh(e, x, y, signed), b.resize(b.compare(Predicate.Ult, low, z), x.type));
    if (!signed) return e.choose(Predicate.Eq, high, 0, low, -1);
    const signedHigh = b.add(high, signFill(e, z));
    return e.choose(Predicate.Eq, signedHigh, signFill(e, low), low, extremeLike(e, signedHigh));
  };
}

function absoluteDifference(greater: Predicate): Expansion {
  return (e, x, y) => e.choose(greater, x, y, e.builder.sub(x, y), e.builder.sub(y, x));
}

function halvedSum(shift: Opcode): Expansion {
  return ({ builder: b }, x, y) => b.add(b.and(x, y), b.binary(shift, b.xor(x, y), 1));
}

function roundedHalvedSum(shift: Opcode): Expansion {
  return ({ builder: b }, x, y) => b.sub(b.or(x, y), b.binary(shift, b.xor(x, y), 1));
}

/** Drivers find their rotate instruction in this form. */
function rotate(e: Expander, x: Value, count: Value): Value {
  const b = e.builder;
  const mask = scalarBits(x.type) - 1;
  return b.or(b.shl(x, b.and(count, mask)), b.lshr(x, b.and(b.sub(e.constant(x, 0), count), mask)));
}

const upsample: Expansion = ({ builder: b, type }, high, low) =>
  b.or(b.shl(b.resize(high, type), scalarBits(low.type)), b.resize(low, type));

// The 24-bit forms leave the result open where an operand has more bits.
const mul24: Expansion = ({ builder: b }, x, y) => b.mul(x, y);
const mad24: Expansion = ({ builder: b }, x, y, z) => b.add(b.mul(x, y), z);

export const INTEGER_EXPANSIONS: Expansions = {
  [OpenClStd.s_abs]: hardware(GlslStd.SAbs),
  [OpenClStd.u_abs]: (_, x) => x,
  [OpenClStd.s_abs_diff]: absoluteDifference(Predicate.Sgt),
  [OpenClStd.u_abs_diff]: absoluteDifference(Predicate.Ugt),
  [OpenClStd.s_add_sat]: signedSaturating(Opcode.Add),
  [OpenClStd.s_sub_sat]: signedSaturating(Opcode.Sub),
  [OpenClStd.u_add_sat]: (e, x, y) => e.builder.add(e.glsl(GlslStd.UMin, x, e.builder.not(y)), y),
  [OpenClStd.u_sub_sat]: (e, x, y) => e.builder.sub(e.glsl(GlslStd.UMax, x, y), y),
  [OpenClStd.s_hadd]: halvedSum(Opcode.AShr),
  [OpenClStd.u_hadd]: halvedSum(Opcode.LShr),
  [OpenClStd.s_rhadd]: roundedHalvedSum(Opcode.AShr),
  [OpenClStd.u_rhadd]: roundedHalvedSum(Opcode.LShr),
  [OpenClStd.s_max]: hardware(GlslStd.SMax),
  [OpenClStd.u_max]: hardware(GlslStd.UMax),
  [OpenClStd.s_min]: hardware(GlslStd.SMin),
  [OpenClStd.u_min]: hardware(GlslStd.UMin),
  [OpenClStd.s_clamp]: (e, x, low, high) => e.glsl(GlslStd.SMin, e.glsl(GlslStd.SMax, x, low), high),
  [OpenClStd.u_clamp]: (e, x, low, high) => e.glsl(GlslStd.UMin, e.glsl(GlslStd.UMax, x, low), high),
  [OpenClStd.clz]: leadingZeros,
  [OpenClStd.ctz]: trailingZeros,
  [OpenClStd.popcount]: countOnes,
  [OpenClStd.s_mul_hi]: (e, x, y) => multiplyHigh(e, x, y, true),
  [OpenClStd.u_mul_hi]: (e, x, y) => multiplyHigh(e, x, y, false),
  [OpenClStd.s_mad_hi]: (e, x, y, z) => e.builder.add(multiplyHigh(e, x, y, true), z),
  [OpenClStd.u_mad_hi]: (e, x, y, z) => e.builder.add(multiplyHigh(e, x, y, false), z),
  [OpenClStd.s_mad_sat]: saturatingMad(true),
  [OpenClStd.u_mad_sat]: saturatingMad(false),
  [OpenClStd.rotate]: rotate,
  [OpenClStd.s_upsample]: upsample,
  [OpenClStd.u_upsample]: upsample,
  [OpenClStd.s_mul24]: mul24,
  [OpenClStd.u_mul24]: mul24,
  [OpenClStd.s_mad24]: mad24,
  [OpenClStd.u_mad24]: mad24,
};
