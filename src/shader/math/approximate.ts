// Functions straight from the hardware's approximations: native_*, half_*, and any that fast-math flags relax.
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { GlslStd, OpenClStd } from '../../spirv/enums.generated.ts';
import { OPENCL_STD } from '../../spirv/grammar.ts';
import { type Expander, type Expansion, type Expansions, hardware } from './expander.ts';
import { inverseRoot, smallPower, squareRoot } from './float.ts';
import { FAST_GEOMETRIC } from './geometric.ts';

function exponential(log2OfBase: number): Expansion {
  return (e, x) => e.glsl(GlslStd.Exp2, e.fmul(x, log2OfBase));
}

function logarithm(logOfTwo: number): Expansion {
  return (e, x) => e.fmul(e.glsl(GlslStd.Log2, x), logOfTwo);
}

function positivePower(e: Expander, x: Value, y: Value): Value {
  return smallPower(e, x, y) ?? e.glsl(GlslStd.Exp2, e.fmul(y, e.glsl(GlslStd.Log2, x)));
}

function signedPower(e: Expander, x: Value, y: Value): Value {
  const b = e.builder;
  const magnitude = e.choose(Predicate.FUne, y, 0, positivePower(e, e.fabs(x), y), 1);
  const isOdd = b.compare(Predicate.FOeq, e.glsl(GlslStd.Fract, e.fmul(y, 0.5)), 0.5);
  return b.select(b.and(isOdd, e.isNegative(x)), e.fneg(magnitude), magnitude);
}

/** For floats. Each is within the bound that OpenCL sets for relaxed math. */
const APPROXIMATIONS: Expansions = {
  ...FAST_GEOMETRIC,
  [OpenClStd.sin]: hardware(GlslStd.Sin),
  [OpenClStd.cos]: hardware(GlslStd.Cos),
  [OpenClStd.tan]: hardware(GlslStd.Tan),
  [OpenClStd.exp]: exponential(Math.LOG2E),
  [OpenClStd.exp2]: hardware(GlslStd.Exp2),
  [OpenClStd.exp10]: exponential(Math.log2(10)),
  [OpenClStd.log]: logarithm(Math.LN2),
  [OpenClStd.log2]: hardware(GlslStd.Log2),
  [OpenClStd.log10]: logarithm(Math.log10(2)),
  [OpenClStd.powr]: positivePower,
  [OpenClStd.pow]: (e, x, y) => smallPower(e, x, y) ?? signedPower(e, x, y),
  [OpenClStd.pown]: (e, x, n) => smallPower(e, x, n) ?? signedPower(e, x, e.builder.cast(Opcode.SIToFP, n, x.type)),
};

/** The hardware has none for doubles: those give undefined, as do functions that it does not approximate. */
export function approximate(e: Expander, op: OpenClStd, operands: Value[]): Value | undefined {
  const expansion = APPROXIMATIONS[op];
  if (!expansion || scalarBits(e.type) > 32) return undefined;
  return e.narrow(expansion(e, ...operands.map((operand) => e.widen(operand))), e.type);
}

function native(op: OpenClStd): Expansion {
  return (e, ...operands) => approximate(e, op, operands) ?? accurate(op)(e, ...operands);
}

function accurate(op: OpenClStd): Expansion {
  return (e, ...operands) => e.callLanes(OPENCL_STD.nameOf(op), ...operands);
}

const quotient: Expansion = (e, x, y) => e.fdiv(x, y);
const reciprocal: Expansion = (e, x) => e.fdiv(e.constant(x, 1), x);

export const APPROXIMATE_EXPANSIONS: Expansions = {
  [OpenClStd.native_sin]: native(OpenClStd.sin),
  [OpenClStd.native_cos]: native(OpenClStd.cos),
  [OpenClStd.native_tan]: native(OpenClStd.tan),
  [OpenClStd.native_exp]: native(OpenClStd.exp),
  [OpenClStd.native_exp2]: native(OpenClStd.exp2),
  [OpenClStd.native_exp10]: native(OpenClStd.exp10),
  [OpenClStd.native_log]: native(OpenClStd.log),
  [OpenClStd.native_log2]: native(OpenClStd.log2),
  [OpenClStd.native_log10]: native(OpenClStd.log10),
  [OpenClStd.native_powr]: native(OpenClStd.powr),
  [OpenClStd.native_divide]: quotient,
  [OpenClStd.native_recip]: reciprocal,
  [OpenClStd.native_sqrt]: squareRoot,
  [OpenClStd.native_rsqrt]: inverseRoot,
  [OpenClStd.half_exp]: native(OpenClStd.exp),
  [OpenClStd.half_exp2]: native(OpenClStd.exp2),
  [OpenClStd.half_exp10]: native(OpenClStd.exp10),
  [OpenClStd.half_divide]: quotient,
  [OpenClStd.half_recip]: reciprocal,
  [OpenClStd.half_sqrt]: squareRoot,
  [OpenClStd.half_rsqrt]: inverseRoot,
  // These must keep 10 bits near their zeros too, where the hardware bounds only the absolute error.
  [OpenClStd.half_sin]: accurate(OpenClStd.sin),
  [OpenClStd.half_cos]: accurate(OpenClStd.cos),
  [OpenClStd.half_tan]: accurate(OpenClStd.tan),
  [OpenClStd.half_log]: accurate(OpenClStd.log),
  [OpenClStd.half_log2]: accurate(OpenClStd.log2),
  [OpenClStd.half_log10]: accurate(OpenClStd.log10),
  [OpenClStd.half_powr]: accurate(OpenClStd.powr),
};
