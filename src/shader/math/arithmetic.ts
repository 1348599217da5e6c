// Division, and sums that may be fused with a product.
import type { Instruction } from '../../ir/instruction.ts';
import { Flag, Opcode, Predicate } from '../../ir/opcode.ts';
import { scalarBits } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { Expander, Expansion } from './expander.ts';

/** Vulkan promises nothing for a float divisor above this. */
const LARGEST_DIVISOR = 2 ** 126;
const RELAXES_DIVISION = Flag.AllowReciprocal | Flag.ApproximateFunctions;

function isWithin(e: Expander, value: Value, bound: number): boolean {
  return e.knownLanes(value)?.every((lane) => Math.abs(lane) <= bound) ?? false;
}

/** Floats with the same quotient, which the hardware can divide. */
function inRange(e: Expander, x: Value, y: Value): [Value, Value] {
  const isInteger = y.kind === 'instruction' && (y.op === Opcode.SIToFP || y.op === Opcode.UIToFP);
  // With a dividend up to 1, the quotient by a huge divisor is subnormal, and may be flushed.
  if (isInteger || isWithin(e, y, LARGEST_DIVISOR) || isWithin(e, x, 1)) return [x, y];
  const factor = e.choose(Predicate.FOgt, e.fabs(y), LARGEST_DIVISOR, e.constant(y, 0.25), 1);
  return [e.fmul(x, factor), e.fmul(y, factor)];
}

/** lavapipe gives +0 for a constant zero over anything. */
function divideZero(e: Expander, zero: Value, y: Value): Value {
  const b = e.builder;
  const signed = b.bitcast(b.xor(e.bitsOf(zero), b.and(e.bitsOf(y), e.signBit(y))), y.type);
  return e.choose(Predicate.FOne, y, 0, signed, Number.NaN);
}

/** Floats within OpenCL's 2.5 ULP. */
export function divide(e: Expander, x: Value, y: Value): Value {
  if (isWithin(e, x, 0)) return divideZero(e, x, y);
  if (scalarBits(x.type) < 32) return e.narrow(e.fdiv(e.widen(x), e.widen(y)), x.type);
  return scalarBits(x.type) > 32 || e.flags & RELAXES_DIVISION ? e.fdiv(x, y) : e.fdiv(...inRange(e, x, y));
}

/** A GPU multiplies by a reciprocal, so that 6 / 3 need not be 2. One step on the exact remainder mends that. */
function divideClosely(e: Expander, dividend: Value, divisor: Value): Value {
  if (!e.library.hasGpuArithmetic(32)) return divide(e, dividend, divisor);
  const fused = (...operands: Value[]): Value => e.library.fused(e.builder, operands) as Value;
  const [x, y] = inRange(e, dividend, divisor);
  const reciprocal = e.fdiv(e.constant(y, 1), y);
  const estimate = e.fmul(x, reciprocal);
  const mended = fused(fused(e.fneg(y), estimate, x), reciprocal, estimate);
  // The step makes NaN of an infinity, and loses the sign of a zero.
  return e.choose(Predicate.FOne, mended, 0, mended, estimate);
}

/** OpenCL C says with `!fpmath` that a quotient may be inexact, and CUDA does not. */
export function divisionOf({ type, flags, metadata }: Instruction): Expansion {
  return scalarBits(type) !== 32 || flags & RELAXES_DIVISION || metadata?.has('fpmath') ? divide : divideClosely;
}

function isFusableProduct(value: Value): value is Instruction {
  return value.kind === 'instruction' && value.op === Opcode.FMul && (value.flags & Flag.AllowContract) !== 0;
}

/** A driver that has been asked for a rounding mode may not fuse by itself. Of two products, nvcc fuses the first. */
export function contractionOf({ op, flags, operands }: Instruction): Expansion | undefined {
  const product = flags & Flag.AllowContract ? operands.find(isFusableProduct) : undefined;
  if (!product) return undefined;
  const [a, b] = product.operands;
  return (e, left, right) => {
    const signed = (value: Value): Value => (op === Opcode.FSub ? e.fneg(value) : value);
    return left === product ? e.mad(a, b, signed(right)) : e.mad(signed(a), b, left);
  };
}
